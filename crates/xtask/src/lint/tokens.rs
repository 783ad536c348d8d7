//! Splits `.m` source into tokens, dropping comments and the contents of text.

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// A name, a number or an operator; `''` or `""` for text, and `\n` for the end of a line.
    pub text: &'a str,
    pub line: usize,
    /// Whether it touches the token before it.
    pub is_attached: bool,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    fn ends_value(&self) -> bool {
        self.text
            .ends_with(|last| is_word(last) || ")]}'\".".contains(last))
    }
}

const PAIRS: [&str; 11] = [
    "==", "~=", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "^=", "**",
];

pub fn split(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut comment_depth = 0;
    for (text, line) in source.lines().zip(1..) {
        match text.trim() {
            "%{" => comment_depth += 1,
            "%}" if comment_depth > 0 => comment_depth -= 1,
            _ if comment_depth > 0 => {}
            _ => split_line(text, line, &mut tokens),
        }
    }
    tokens
}

fn split_line<'a>(mut rest: &'a str, line: usize, tokens: &mut Vec<Token<'a>>) {
    let mut is_first = true;
    loop {
        let is_attached = !is_first && !rest.starts_with(char::is_whitespace);
        is_first = false;
        rest = rest.trim_start();
        if rest.starts_with("...") {
            return;
        }
        let is_transpose = is_attached && tokens.last().is_some_and(Token::ends_value);
        let (text, length) = match rest.chars().next() {
            None | Some('%') => ("\n", rest.len()),
            Some('#') => ("#", rest.len()),
            Some('"') => ("\"\"", quoted_length(rest, '"')),
            Some('\'') if !is_transpose => ("''", quoted_length(rest, '\'')),
            Some(first) => {
                let length = match PAIRS.iter().find(|pair| rest.starts_with(**pair)) {
                    Some(pair) => pair.len(),
                    None if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                    None => first.len_utf8(),
                };
                (&rest[..length], length)
            }
        };
        tokens.push(Token {
            text,
            line,
            is_attached,
        });
        if text == "\n" {
            return;
        }
        rest = &rest[length..];
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The length of the literal that starts `text`. Within it, a doubled quote stands for one.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut length = 0;
    while text[length..].starts_with(quote) {
        match text[length + 1..].find(quote) {
            Some(inside) => length += inside + 2,
            None => return text.len(),
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> String {
        let texts: Vec<_> = split(source).iter().map(|token| token.text).collect();
        texts.join(" ").replace('\n', "$")
    }

    #[test]
    fn a_quote_transposes_only_when_it_touches_a_value() {
        assert_eq!(
            texts("[a' 'b' c.' d(1)'']"),
            "[ a ' '' c . ' d ( 1 ) ' ' ] $"
        );
    }

    #[test]
    fn text_hides_quotes_and_comment_signs() {
        assert_eq!(texts(r#"f('it''s 5% "σ"', x) % g('"#), "f ( '' , x ) $");
        assert_eq!(texts("f('unclosed"), "f ( '' $");
    }

    #[test]
    fn continuations_and_nested_block_comments_are_dropped() {
        assert_eq!(
            texts("a == ... why\n'b'\n%{\n%{\n%}\nc\n%}\nd"),
            "a == '' $ d $"
        );
    }
}
