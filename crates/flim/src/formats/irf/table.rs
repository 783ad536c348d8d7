//! Finding the two columns of numbers in a text.
//!
//! Lines that do not start with a number are titles, headings or remarks. Skipping them loses no
//! row unnoticed, since the times must then still be evenly spaced.

use super::numbers::parse_any;

/// Those earlier in the list win a tie. A space stands for any run of blanks.
const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    /// Without quotes, empty fields and a closing remark.
    pub fields: Vec<&'a str>,
}

impl<'a> Line<'a> {
    fn new((text, number): (&'a str, usize), separator: char) -> Self {
        let mut is_quoted = false;
        let separates = |letter: char| {
            is_quoted ^= letter == '"';
            !is_quoted && (letter == separator || separator == ' ' && letter == '\t')
        };
        let is_padding = |letter: char| letter.is_whitespace() || "\"'\u{feff}".contains(letter);
        let fields = text
            .split(separates)
            .map(|field| field.trim_matches(is_padding));
        let fields = fields.filter(|field| !field.is_empty());
        Self {
            number,
            text,
            fields: fields
                .take_while(|field| !field.starts_with(['#', '%']))
                .collect(),
        }
    }

    pub fn first_number(&self) -> Option<f64> {
        parse_any(self.fields.first()?)
    }

    fn is_row(&self) -> bool {
        self.fields.len() >= 2
            && self.fields[..2]
                .iter()
                .all(|field| parse_any(field).is_some())
    }

    /// What is wrong with it as a row.
    pub fn complaint(&self) -> String {
        let found = match self.fields[..] {
            [_, count] => format!("its count '{}' is not a finite number", excerpt(count)),
            [_] => "it has one column".into(),
            _ => format!("it has {} columns", self.fields.len()),
        };
        let (number, text) = (self.number, excerpt(self.text));
        format!("line {number} ('{text}') must hold a time and a count, but {found}")
    }
}

fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).collect()
}

pub struct Table<'a> {
    pub separator: char,
    /// The lines above the first row that are not blank.
    pub header: Vec<Line<'a>>,
    pub rows: Vec<Line<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(lines: &[&'a str]) -> Result<Self, String> {
        let split = |separator| {
            let numbered = lines.iter().copied().zip(1..);
            let filled = numbered
                .filter(move |line| line.0.trim().chars().any(|letter| letter != separator));
            filled.map(move |line| Line::new(line, separator))
        };
        let row_count = |&separator: &char| split(separator).filter(Line::is_row).count();
        let best = SEPARATORS.into_iter().rev().max_by_key(row_count);
        let separator = best.expect("there are separators");

        let (mut header, mut rows) = (Vec::new(), Vec::new());
        for line in split(separator) {
            if line.is_row() && line.fields.len() == 2 {
                rows.push(line);
            } else if line.is_row() || !rows.is_empty() && line.first_number().is_some() {
                return Err(line.complaint());
            } else if rows.is_empty() {
                header.push(line);
            }
        }
        if rows.len() < 2 {
            let single = header.iter().rfind(|line| line.first_number().is_some());
            let general = || "it must have at least two lines that hold a time and a count".into();
            return Err(single.map_or_else(general, Line::complaint));
        }
        Ok(Self {
            separator,
            header,
            rows,
        })
    }
}
