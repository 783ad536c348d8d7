//! Finding the two columns of numbers in a text.
//!
//! Lines that do not start with a number are titles, headings or remarks. Skipping them loses no
//! row unnoticed: the times must still be evenly spaced, and the lines at both ends are looked at.

use lumex_base::text::{SEPARATORS, excerpt, fields, parse_any};
use lumex_base::{Result, Source, memory};

use super::unit::names_time;

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    /// Without quotes, empty fields and a closing remark.
    pub fields: Vec<&'a str>,
}

impl<'a> Line<'a> {
    fn new((text, number): (&'a str, usize), separator: char) -> Self {
        let fields = fields(text, separator).filter(|field| !field.is_empty());
        Self {
            number,
            text,
            fields: fields.collect(),
        }
    }

    pub fn first_number(&self) -> Option<f64> {
        parse_any(self.fields.first()?)
    }

    fn is_number(&self, column: usize) -> bool {
        self.fields
            .get(column)
            .is_some_and(|field| parse_any(field).is_some())
    }

    fn is_row(&self) -> bool {
        self.is_number(0) && self.is_number(1)
    }

    /// Whether it has a count after something that is no time, nor says that the count is a sum.
    pub fn lacks_time(&self) -> bool {
        let is_total = |word| self.fields[0].to_lowercase().starts_with(word);
        self.fields.len() == 2 && self.is_number(1) && !["total", "sum"].into_iter().any(is_total)
    }

    /// What is wrong with it as a row.
    pub fn complaint(&self) -> String {
        let found = match self.fields[..] {
            [_] => "it has one column".into(),
            _ if self.is_row() => format!("it has {} columns", self.fields.len()),
            _ => {
                let field = self.fields[usize::from(self.is_number(0))];
                format!("'{}' is not a finite number", excerpt(field))
            }
        };
        let (number, text) = (self.number, excerpt(self.text));
        format!("line {number} ('{text}') must hold a time and a count, but {found}")
    }
}

pub struct Table<'a> {
    pub separator: char,
    /// The lines above the first row that are not blank.
    pub header: Vec<Line<'a>>,
    /// Each has two fields: the time, then the count.
    pub rows: Vec<Line<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(source: &Source, lines: &[&'a str]) -> Result<Self> {
        let split = |separator| {
            let numbered = lines.iter().copied().zip(1..);
            let filled = numbered
                .filter(move |line| line.0.trim().chars().any(|letter| letter != separator));
            filled.map(move |line| Line::new(line, separator))
        };
        let row_count = |&separator: &char| split(separator).filter(Line::is_row).count();
        let best = SEPARATORS.into_iter().rev().max_by_key(row_count);
        let separator = best.expect("there are separators");

        let (mut header, mut rows): (Vec<Line>, Vec<Line>) = Default::default();
        for mut line in split(separator) {
            let follows_row = rows.last().is_some_and(|row| row.number + 1 == line.number);
            // Further columns of words are remarks; of numbers, they could be the counts.
            if line.is_row() && !(2..line.fields.len()).any(|column| line.is_number(column)) {
                line.fields.truncate(2);
                memory::push(&mut rows, line)?;
            } else if line.is_row()
                || !rows.is_empty() && line.is_number(0)
                || follows_row && line.lacks_time()
            {
                return Err(source.bad(line.complaint()));
            } else if rows.is_empty() {
                memory::push(&mut header, line)?;
            }
        }
        if rows.len() < 2 {
            let single = header.iter().find(|line| line.is_number(0));
            let general = || "it must have at least two lines that hold a time and a count".into();
            return Err(source.bad(single.map_or_else(general, Line::complaint)));
        }
        if let Some(heading) = header.last_mut()
            && let [first, second] = heading.fields[..]
            && names_time(second)
            && ["count", "intensity", "photon"]
                .iter()
                .any(|word| first.to_lowercase().starts_with(word))
        {
            heading.text = second;
            rows.iter_mut().for_each(|row| row.fields.reverse());
        }
        Ok(Self {
            separator,
            header,
            rows,
        })
    }
}
