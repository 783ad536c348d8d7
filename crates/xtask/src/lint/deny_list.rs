//! Finds `.m` code that only one host accepts, or that the two read differently.
//!
//! A call that is guarded by a test of the host may stay: end its line with `% Octave only` or
//! `% MATLAB only`. Syntax has no such excuse, because a host parses the whole file.

use std::collections::HashSet;

use super::tokens::{self, Token};

const MAX_COLUMNS: usize = 100;

const OCTAVE_SYNTAX: &str = "\
    # ! != ** += -= *= /= ^= do until unwind_protect unwind_protect_cleanup end_unwind_protect \
    end_try_catch endif endfor endparfor endwhile endswitch endfunction endclassdef endmethods \
    endproperties endevents endenumeration";

const OCTAVE_FUNCTIONS: &str = "\
    argv available_graphics_toolkits canonicalize_file_name cbrt columns common_size \
    confirm_recursive_rmdir cstrcat do_string_escapes e fdisp fflush file_in_loadpath fork fputs \
    fskipl getpid getrusage glob graphics_toolkit have_window_system ifelse index \
    is_absolute_filename is_function_handle isalpha isargout isbool iscomplex isdigit isindex \
    islower isna issquare isupper kill lgamma lookup make_absolute_filename meansq merge mkstemp \
    NA nproc nthargout numfields OCTAVE_HOME OCTAVE_VERSION ostrsplit page_screen_output pkg \
    popen popen2 postpad prepad print_usage printf program_name putenv puts rande randg randp \
    readdir rindex rows SIG size_equal sizeof source stat stderr stdin stdout strftime substr \
    sumsq time tolower toupper undo_string_escapes unlink unsetenv vec waitpid";

const MATLAB_FUNCTIONS: &str = "\
    append compose contains convertCharsToStrings convertStringsToChars datetime dictionary \
    extractAfter extractBefore extractBetween functiontests import isStringScalar join pad \
    replace split splitlines string strings strip strlength table tiledlayout";

/// After these words, parentheses may hold `name = value`.
const TAKE_ASSIGNMENTS: &str = "for parfor classdef methods properties events";

/// The faults in `source`, each with its line number.
pub fn faults(source: &str) -> Vec<(usize, String)> {
    let tokens = tokens::split(source);
    let lines: Vec<&str> = source.lines().collect();
    let mut faults = denied_words(&tokens, &lines);
    faults.extend(denied_forms(&tokens));
    for (text, line) in lines.iter().zip(1..) {
        if text.chars().count() > MAX_COLUMNS || text.contains('\t') {
            faults.push((
                line,
                format!("use spaces, and at most {MAX_COLUMNS} columns"),
            ));
        }
    }
    faults.sort();
    faults
}

fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

fn denied_words(tokens: &[Token], lines: &[&str]) -> Vec<(usize, String)> {
    let own = own_names(tokens);
    let mut faults = Vec::new();
    for (i, &Token { text, line, .. }) in tokens.iter().enumerate() {
        let before = tokens[..i].last().map_or("\n", |token| token.text);
        let after = tokens.get(i + 1).map_or("\n", |token| token.text);
        let calls = |functions, excuse| {
            lists(functions, text) && !own.contains(text) && !lines[line - 1].ends_with(excuse)
        };
        let fault = if before == "." && tokens[i].is_name() {
            continue;
        } else if lists(OCTAVE_SYNTAX, text) || text.starts_with('_') {
            "is syntax that only Octave has"
        } else if text == "\"\"" {
            "is a string in MATLAB but char in Octave; use single quotes"
        } else if text == "arguments" && before == "\n" && matches!(after, "\n" | "(") {
            "blocks are ignored by Octave"
        } else if calls(OCTAVE_FUNCTIONS, "% Octave only") {
            "is not in MATLAB"
        } else if calls(MATLAB_FUNCTIONS, "% MATLAB only") {
            "is not in Octave"
        } else {
            continue;
        };
        faults.push((line, format!("`{text}` {fault}")));
    }
    faults
}

/// The variables and functions that the file defines, which may share a name with a denied one.
fn own_names<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for statement in tokens.split(|token| matches!(token.text, "\n" | ";")) {
        let defining = match statement.first().map(|token| token.text) {
            Some("function" | "persistent" | "global" | "catch") => statement,
            Some("if" | "elseif" | "while") => &[],
            _ => statement
                .iter()
                .position(|token| token.text == "=")
                .map_or(&[][..], |i| &statement[..i]),
        };
        names.extend(defining.iter().map(|token| token.text));
        for parameters in statement.split(|token| token.text == "@").skip(1) {
            if parameters.first().is_some_and(|token| token.text == "(") {
                names.extend(
                    parameters
                        .iter()
                        .map(|token| token.text)
                        .take_while(|&text| text != ")"),
                );
            }
        }
    }
    names
}

/// What a pair of brackets is for.
#[derive(Clone, Copy, PartialEq)]
enum Brackets {
    /// `f(x)` or `(x)`.
    Parentheses,
    /// `lumex.f(x)`.
    PackageCall,
    /// `[x]` or `{x}`.
    Literal,
    /// `c{i}`, `s.(name)`, `@(x)` or `for (i = x)`: anything may follow.
    Other,
}

impl Brackets {
    /// The kind that `opening` starts, given the tokens before it.
    fn new(opening: &Token, before: &[Token]) -> Self {
        let previous = before.last().map_or("\n", |token| token.text);
        let dotted_name = before
            .rsplit(|token| !token.is_name() && token.text != ".")
            .next();
        let is_package =
            dotted_name.is_some_and(|name| name.iter().any(|part| part.text == "lumex"));
        let is_indexed = before
            .last()
            .is_some_and(|token| token.is_name() || lists(") }", token.text));
        match opening.text {
            "(" if lists(". @", previous) || lists(TAKE_ASSIGNMENTS, previous) => Self::Other,
            "(" if is_package => Self::PackageCall,
            "(" => Self::Parentheses,
            "{" if opening.is_attached && is_indexed => Self::Other,
            _ => Self::Literal,
        }
    }
}

fn denied_forms(tokens: &[Token]) -> Vec<(usize, String)> {
    let mut faults = Vec::new();
    let mut open = Vec::new();
    for (i, token) in tokens.iter().enumerate() {
        let mut deny = |message: &str| faults.push((token.line, message.to_owned()));
        let ended = match token.text {
            "(" | "[" | "{" => {
                open.push(Brackets::new(token, &tokens[..i]));
                None
            }
            "=" if open.last().is_some_and(|&kind| kind != Brackets::Other) => {
                deny("`name=value` in brackets means different things to the two hosts");
                None
            }
            ")" | "]" | "}" => open.pop(),
            "''" | "'" => Some(Brackets::Literal),
            _ => None,
        };
        let next = tokens.get(i + 1).filter(|next| next.is_attached);
        let is_field = tokens.get(i + 2).is_some_and(Token::is_name);
        match (ended, next.map(|next| next.text)) {
            (Some(kind), Some("(" | "{")) if kind != Brackets::Other => {
                deny("MATLAB cannot index a result; assign it first");
            }
            (Some(Brackets::PackageCall), Some(".")) if is_field => {
                deny("Octave cannot index the result of a package function; assign it first");
            }
            _ => {}
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unshared_construct_is_one_fault() {
        let cases = [
            ("# note", "`#`"),
            ("y += 1;", "`+=`"),
            ("y = a != b;", "`!=`"),
            ("y = !a;", "`!`"),
            ("y = a ** 2;", "`**`"),
            ("if a, b; endif", "`endif`"),
            ("unwind_protect", "`unwind_protect`"),
            ("__parse_file__(f);", "only Octave"),
            ("y = \"text\";", "single quotes"),
            ("arguments\nx double\nend", "ignored by Octave"),
            ("printf('%d', 1);", "not in MATLAB"),
            ("y = x' * rows(x)';", "not in MATLAB"),
            ("y = cellfun(@rows, c);", "not in MATLAB"),
            ("y = contains(a, b);", "not in Octave"),
            ("y = contains(a, b); % Octave only", "not in Octave"),
            ("y = size(x)(1);", "index a result"),
            ("y = f(x){1};", "index a result"),
            ("y = [1 2 3](2);", "index a result"),
            ("y = {1, 2}{2};", "index a result"),
            ("y = 'abc'(2);", "index a result"),
            ("y = x'(2);", "index a result"),
            ("y = lumex.lastRun().device;", "package function"),
            ("f(Name=1);", "name=value"),
            ("function f(x = 1)", "name=value"),
            ("\ty = 1;", "use spaces"),
            (&format!("%{}", "x".repeat(MAX_COLUMNS)), "100 columns"),
        ];
        for (source, expected) in cases {
            let found = faults(source);
            assert!(
                found.len() == 1 && found[0].1.contains(expected),
                "{source}: {found:?}"
            );
        }
    }

    #[test]
    fn shared_code_that_looks_alike_passes() {
        let cases = [
            "% printf, endif and x != y, in a comment",
            "%{\nendif\n%}",
            "y = ['# \"printf\" ', ... endif!\n 'f(x)(1)'];",
            "y = s.rows + s.do;",
            "[rows, columns] = size(x); y = rows * columns;",
            "function y = f(index)\ny = index;",
            "for index = 1:3\ny = index;\nend",
            "f = @(rows)(rows + 1);",
            "y = c{1}(2) + c{1}{2}(3) + s.(name)(1) + s(1).field(2);",
            "y = [f(1) (2)] + {'a' (1)};",
            "y = f(a == b, a ~= b, a <= b, a >= b) * 1e-3;",
            "y = lumex.csdd.gaussian(x, 2).' + lumex.csdd.gaussian(x, 2).^2;",
            "methods (Access = private)",
            "fflush(stdout); % Octave only",
            "y = string(x); % MATLAB only",
        ];
        for source in cases {
            assert_eq!(faults(source), [], "{source}");
        }
    }

    #[test]
    fn lines_count_from_one_across_comments_and_continuations() {
        assert_eq!(faults("%{\n%}\ny = 1 + ...\nrows(x);")[0].0, 4);
    }
}
