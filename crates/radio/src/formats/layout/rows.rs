//! Telling the antennas' rows from titles, headings and remarks.

use lumex_base::text::{self, SEPARATORS, excerpt, parse_any};
use lumex_base::{Result, memory};

use super::Reading;

/// The separator is chosen by so many lines, which bounds the time that takes.
const SAMPLED_LINES: usize = 2000;
const MOST_COLUMNS: usize = 256;

#[derive(Clone)]
pub struct Line<'a> {
    /// From 1.
    number: usize,
    text: &'a str,
    pub is_remark: bool,
    /// Without the empty ones at the end.
    pub fields: Vec<&'a str>,
}

impl<'a> Line<'a> {
    fn new((text, number): (&'a str, usize), separator: char) -> Self {
        let start = text.trim_start_matches([' ', '\t', '"', '\u{feff}']);
        let remark = start.strip_prefix(['#', '%']);
        // A spreadsheet's error, such as `#REF!`, is a field.
        let remark = remark.filter(|_| text::fields(start, separator).next().is_none());
        let fields = text::fields(remark.unwrap_or(text), separator);
        let fields = fields.filter(|field| separator != ' ' || !field.is_empty());
        let mut fields: Vec<_> = fields.take(MOST_COLUMNS).collect();
        while fields.last() == Some(&"") {
            fields.pop();
        }
        Self {
            number,
            text,
            is_remark: remark.is_some(),
            fields,
        }
    }

    pub fn field(&self, column: usize) -> &'a str {
        self.fields.get(column).copied().unwrap_or_default()
    }

    fn numbers(&self) -> usize {
        self.fields
            .iter()
            .filter_map(|field| parse_any(field))
            .count()
    }

    fn is_row(&self) -> bool {
        !self.is_remark && self.numbers() >= 3
    }

    fn starts_with(&self, words: &[&str]) -> bool {
        let first = self.fields.iter().find(|field| !field.is_empty());
        first.is_some_and(|first| words.iter().any(|word| first.eq_ignore_ascii_case(word)))
    }

    pub fn complaint(&self, fault: &str) -> String {
        let (number, text) = (self.number, excerpt(self.text));
        format!("line {number} ('{text}') must give an antenna's position, but {fault}")
    }
}

/// The lines that are not blank, cut at the separator that makes the most rows.
pub fn in_fields<'a>(lines: &[&'a str]) -> Result<Vec<Line<'a>>> {
    let split = |separator| {
        let numbered = lines.iter().copied().zip(1..);
        let split = numbered.map(move |line| Line::new(line, separator));
        // Rules and fences have neither letters nor digits.
        split.filter(|line| !line.fields.is_empty() && line.text.contains(char::is_alphanumeric))
    };
    let row_count = |&separator: &char| {
        let sample = split(separator)
            .filter(|line| !line.is_remark)
            .take(SAMPLED_LINES);
        sample.filter(Line::is_row).count()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(row_count);
    memory::collected(split(best.expect("there are separators")).map(Ok))
}

pub struct Rows<'a> {
    /// The lines above the first row that are not blank.
    pub header: Vec<Line<'a>>,
    pub rows: Vec<Line<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(mut lines: Vec<Line<'a>>) -> Reading<Self> {
        let first = lines.iter().position(Line::is_row);
        let first = first.ok_or("none of its lines has the three coordinates of an antenna")?;
        let mut rows = lines.split_off(first);
        let header = lines;

        let is_heading = |line: &Line| {
            !line.is_row() && header.last().is_some_and(|last| last.fields == line.fields)
        };
        rows.retain(|line| !line.is_remark && !is_heading(line));
        let width = rows.first().map_or(0, |row| row.fields.len());
        let is_footer = |line: &Line| {
            let is_prose = match line.fields[..] {
                [only] => only.contains(' '),
                _ => line.numbers() == 0 && line.fields.len() != width,
            };
            is_prose || line.starts_with(&["total", "sum", "mean", "average"])
        };
        while rows.len() > 1 && rows.last().is_some_and(is_footer) {
            rows.pop();
        }
        // A damaged first row would otherwise pass for a title.
        let is_lost = |line: &&Line| match line.numbers() {
            1 => line.fields.len() == width && line.fields.contains(&""),
            count => count == 2 && line.fields.len() <= width,
        };
        let lost = header.iter().rfind(|line| !line.is_remark).filter(is_lost);
        match lost.or_else(|| rows.iter().find(|line| !line.is_row())) {
            Some(line) => {
                Err(line.complaint(&format!("it has only {} of 3 numbers", line.numbers())))
            }
            None => Ok(Self { header, rows }),
        }
    }
}
