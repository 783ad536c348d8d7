//! The first pass: blocks, labels and where each row lies. It reads one word of most rows.

use std::ops::Range;

use lumex_base::text::excerpt;
use lumex_base::{Error, Monitor, Result, memory};

use super::tokens::{Document, Form, Role, Token, Tokens, role_of};

const MOST_BLOCKS: usize = 100_000;
/// Each loop of a block gets a copy of its name.
const LONGEST_NAME: usize = 1000;
const MOST_LABELS: usize = 10_000;
const MOST_LABELS_IN_ALL: usize = 2_000_000;

/// A [`super::Block`] whose values are still text.
#[derive(Default)]
pub struct Outline<'a> {
    pub name: &'a str,
    pub is_loop: bool,
    pub continues: bool,
    pub labels: Vec<&'a str>,
    /// Each row of a loop, or each value of pairs.
    pub spans: Vec<Range<usize>>,
}

pub fn outline<'a>(document: Document<'a>, monitor: &Monitor) -> Result<Vec<Outline<'a>>> {
    let tokens = Tokens {
        document,
        position: 0,
    };
    let mut scanner = Scanner {
        tokens,
        parts: Vec::new(),
        labels: 0,
        monitor,
    };
    scanner.skip_title()?;
    while let Some(token) = scanner.tokens.before(usize::MAX)? {
        monitor.check()?;
        match token.role() {
            Role::Block(name) => scanner.open(Outline {
                name,
                ..Outline::default()
            })?,
            Role::Loop => scanner.table(token)?,
            Role::Label(label) => scanner.pair(token, label)?,
            Role::Value => {
                return Err(document.fault(token.start, format!(
                    "has the value '{}' under no label; a table needs loop_ above its labels, and \
                     text with spaces needs quotes",
                    excerpt(token.text)
                )));
            }
        }
    }
    if scanner.parts.is_empty() {
        let name = document.source.name();
        let message = format!("'{name}' is not a STAR file: no line starts with data_");
        return Err(Error::rejected("unknownFormat", message));
    }
    Ok(scanner.parts)
}

struct Scanner<'a, 'm> {
    tokens: Tokens<'a>,
    parts: Vec<Outline<'a>>,
    labels: usize,
    monitor: &'m Monitor,
}

impl<'a> Scanner<'a, '_> {
    /// Passes the lines above the first keyword or label, whatever they hold.
    fn skip_title(&mut self) -> Result<()> {
        let document = self.tokens.document;
        while self.tokens.position < document.text.len() {
            self.monitor.check()?;
            let end = document.line_end(self.tokens.position);
            let first = document.text[self.tokens.position..end]
                .split_ascii_whitespace()
                .next();
            if first.is_some_and(|word| role_of(word) != Role::Value) {
                break;
            }
            self.tokens.position = end + 1;
        }
        Ok(())
    }

    fn open(&mut self, part: Outline<'a>) -> Result<()> {
        let source = self.tokens.document.source;
        if self.parts.len() == MOST_BLOCKS {
            return Err(source.too_large(format!("it has over {MOST_BLOCKS} blocks")));
        } else if part.name.len() > LONGEST_NAME {
            let name = excerpt(part.name);
            let cause = format!("the name of data_{name}... has over {LONGEST_NAME} bytes");
            return Err(source.too_large(cause));
        }
        self.parts.push(part);
        Ok(())
    }

    /// Adds to the present part of the block, or to a new one if that is taken.
    fn add(&mut self, is_loop: bool, labels: &[&'a str], spans: Vec<Range<usize>>) -> Result<()> {
        match self.parts.last() {
            None => self.open(Outline::default())?,
            Some(last) if last.is_loop || is_loop && !last.labels.is_empty() => {
                self.open(Outline {
                    name: last.name,
                    continues: true,
                    ..Outline::default()
                })?;
            }
            Some(_) => {}
        }
        let last = self.parts.len() - 1;
        let part = &mut self.parts[last];
        part.is_loop = is_loop;
        part.labels.extend(labels);
        match is_loop {
            true => part.spans = spans,
            false => part.spans.extend(spans),
        }
        self.labels += labels.len();
        if part.labels.len() > MOST_LABELS || self.labels > MOST_LABELS_IN_ALL {
            return Err(self.tokens.document.source.too_large(format!(
                "it has over {MOST_LABELS} labels in a block, or {MOST_LABELS_IN_ALL} in all"
            )));
        }
        Ok(())
    }

    fn pair(&mut self, token: Token, label: &'a str) -> Result<()> {
        let document = self.tokens.document;
        let lacking = || format!("has the label _{} and no value", excerpt(label));
        match self.tokens.before(usize::MAX)? {
            None => Err(document.cut(token.start, lacking())),
            // RELION does not quote a file name such as data_1.mrc.
            Some(value) if value.role() == Role::Value || self.is_block_beside(token, value) => {
                let span = value.start..self.tokens.position;
                self.add(false, &[label], Vec::from([span]))
            }
            Some(_) => Err(document.fault(token.start, lacking())),
        }
    }

    fn is_block_beside(&self, first: Token, second: Token) -> bool {
        matches!(second.role(), Role::Block(_))
            && !self.tokens.document.text[first.start..second.start].contains(['\n', '\r'])
    }

    fn table(&mut self, keyword: Token) -> Result<()> {
        let (document, mut labels) = (self.tokens.document, Vec::new());
        while labels.len() <= MOST_LABELS {
            let Some(Role::Label(label)) = self.tokens.peek()?.map(Token::role) else {
                break;
            };
            self.tokens.before(usize::MAX)?;
            // The column's number may follow without a space.
            if let Some((label, _)) = label.split_once('#') {
                self.tokens.position = document.line_end(self.tokens.position);
                labels.push(label);
            } else {
                labels.push(label);
            }
        }
        if labels.is_empty() {
            let cause = "has loop_, and no label such as _rlnCoordinateX follows";
            return Err(match self.tokens.peek()? {
                None => document.cut(keyword.start, cause),
                Some(_) => document.fault(keyword.start, cause),
            });
        }
        let rows = self.rows(labels.len())?;
        self.add(true, &labels, rows)
    }

    /// A row is a line. Only a text field carries it over several.
    fn rows(&mut self, columns: usize) -> Result<Vec<Range<usize>>> {
        let (document, mut rows) = (self.tokens.document, Vec::<Range<usize>>::new());
        let mut follows_field = false;
        // The values in the last row, once they have been needed.
        let mut counted = None;
        loop {
            self.monitor.check()?;
            let mut ahead = self.tokens;
            let Some(first) = ahead.before(usize::MAX)? else {
                break;
            };
            if first.role() != Role::Value && !self.is_row(first, ahead, columns)? {
                break;
            }
            let line = first.start..document.line_end(ahead.position);
            let is_field = first.form == Form::Field;
            let so_far = match (rows.last(), counted) {
                _ if !is_field && !follows_field => columns,
                (None, _) => columns,
                (_, Some(count)) => count,
                (Some(row), None) => count_values(document, row)?,
            };
            (self.tokens.position, follows_field, counted) = (line.end, is_field, None);
            match rows.last_mut().filter(|_| so_far < columns) {
                Some(row) => {
                    counted = Some(so_far + count_values(document, &line)?);
                    row.end = line.end;
                }
                None => memory::push(&mut rows, line)?,
            }
        }
        Ok(rows)
    }

    /// Whether a line that starts like a block is a row, as RELION writes one for `data_1.mrc`.
    fn is_row(&self, first: Token, ahead: Tokens, columns: usize) -> Result<bool> {
        let document = self.tokens.document;
        let next = ahead.peek()?;
        let opens_content =
            next.is_some_and(|next| matches!(next.role(), Role::Loop | Role::Label(_)));
        if !matches!(first.role(), Role::Block(_)) || opens_content {
            return Ok(false);
        }
        // Alone on its line it could be an empty block, which a blank line would set apart.
        let gap = &document.text[self.tokens.position..first.start];
        let is_set_apart = gap.replace("\r\n", "\n").matches(['\n', '\r']).count() > 1;
        let is_alone = next.is_none_or(|next| next.start > document.line_end(first.start));
        Ok(!is_alone || columns == 1 && !is_set_apart)
    }
}

pub fn count_values(document: Document, span: &Range<usize>) -> Result<usize> {
    let (mut tokens, mut count) = (
        Tokens {
            document,
            position: span.start,
        },
        0,
    );
    while tokens.before(span.end)?.is_some() {
        count += 1;
    }
    Ok(count)
}
