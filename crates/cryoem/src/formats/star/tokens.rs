//! The words of a STAR file.

use std::borrow::Cow;
use std::fmt::Display;

use lumex_base::{Error, Result, Source};
use memchr::{memchr2, memchr2_iter};

/// A whole file, and the errors that name a line of it.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub source: &'a Source,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn line_number(self, position: usize) -> usize {
        let bytes = self.text.as_bytes();
        let ends = memchr2_iter(b'\n', b'\r', &bytes[..position]);
        1 + ends
            .filter(|&end| !bytes[end..].starts_with(b"\r\n"))
            .count()
    }

    /// The position of the next line break, or of the end.
    pub fn line_end(self, position: usize) -> usize {
        let rest = &self.text.as_bytes()[position..];
        position + memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    /// `cause` goes on from "line 7".
    pub fn fault(self, position: usize, cause: impl Display) -> Error {
        self.source
            .bad(format!("line {} {cause}", self.line_number(position)))
    }

    /// A fault in which something is missing: on an unfinished last line, it was cut off.
    pub fn lack(self, position: usize, cause: impl Display) -> Error {
        match self.line_end(position) == self.text.len() {
            true => self.cut(position, cause),
            false => self.fault(position, cause),
        }
    }

    pub fn cut(self, position: usize, cause: impl Display) -> Error {
        self.source
            .truncated(format!("line {} {cause}", self.line_number(position)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bare,
    Quoted,
    /// Lines between two that start with a semicolon.
    Field,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub start: usize,
    pub form: Form,
    /// Without its delimiters.
    pub text: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role<'a> {
    Block(&'a str),
    Loop,
    Label(&'a str),
    Value,
}

/// What a word means unless it is quoted.
pub fn role_of(word: &str) -> Role<'_> {
    match word.split_at_checked(5) {
        _ if word.starts_with('_') => Role::Label(&word[1..]),
        Some((head, name)) if head.eq_ignore_ascii_case("data_") => Role::Block(name),
        _ if word.eq_ignore_ascii_case("loop_") => Role::Loop,
        _ => Role::Value,
    }
}

impl<'a> Token<'a> {
    pub fn role(self) -> Role<'a> {
        match self.form {
            Form::Bare => role_of(self.text),
            _ => Role::Value,
        }
    }

    pub fn value(self) -> Cow<'a, str> {
        match self.form == Form::Field && self.text.contains('\r') {
            true => self.text.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => self.text.into(),
        }
    }
}

pub fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub document: Document<'a>,
    pub position: usize,
}

impl<'a> Tokens<'a> {
    pub fn peek(mut self) -> Result<Option<Token<'a>>> {
        self.before(usize::MAX)
    }

    /// The next token that starts before `end`, past blanks and comments.
    #[inline]
    pub fn before(&mut self, end: usize) -> Result<Option<Token<'a>>> {
        let text = self.document.text;
        let bytes = &text.as_bytes()[..end.min(text.len())];
        while let Some(&byte) = bytes.get(self.position) {
            let start = self.position;
            match byte {
                _ if is_blank(byte) => self.position += 1,
                b'#' => self.position = self.document.line_end(start),
                b'"' | b'\'' => return self.quoted(byte).map(Some),
                b';' if start == 0 || is_break(bytes[start - 1]) => return self.field().map(Some),
                _ => {
                    let rest = &bytes[start..];
                    self.position += rest
                        .iter()
                        .position(|&byte| is_blank(byte))
                        .unwrap_or(rest.len());
                    let (form, text) = (Form::Bare, &text[start..self.position]);
                    return Ok(Some(Token { start, form, text }));
                }
            }
        }
        Ok(None)
    }

    /// A quote closes only where a blank or the line's end follows it.
    fn quoted(&mut self, quote: u8) -> Result<Token<'a>> {
        let (start, bytes) = (self.position, self.document.text.as_bytes());
        let closes = |&at: &usize| {
            bytes[at] == quote && bytes.get(at + 1).is_none_or(|&next| is_blank(next))
        };
        let mut line = (start + 1..bytes.len()).take_while(|&at| !is_break(bytes[at]));
        let end = (line.find(closes)).ok_or_else(|| {
            self.document
                .lack(start, "opens a quote and does not close it")
        })?;
        self.position = end + 1;
        let (form, text) = (Form::Quoted, &self.document.text[start + 1..end]);
        Ok(Token { start, form, text })
    }

    fn field(&mut self) -> Result<Token<'a>> {
        let (start, rest) = (self.position, &self.document.text[self.position + 1..]);
        let mut breaks = memchr2_iter(b'\n', b'\r', rest.as_bytes());
        let end = breaks
            .find(|&at| rest[at + 1..].starts_with(';'))
            .ok_or_else(|| {
                self.document.cut(
                    start,
                    "opens a text field with ';', and no later line closes it",
                )
            })?;
        self.position = start + end + 3;
        let with_break = &rest[..=end];
        let (form, text) = (
            Form::Field,
            with_break.strip_suffix("\r\n").unwrap_or(&rest[..end]),
        );
        Ok(Token { start, form, text })
    }
}
