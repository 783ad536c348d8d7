//! The second pass: rows become columns, on all threads.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use lumex_base::text::excerpt;
use lumex_base::{Error, Monitor, Result, memory};
use rayon::prelude::*;

use super::outline::{Outline, count_values};
use super::tokens::{Document, Form, Token, Tokens};
use super::{Column, TASK_VALUES, Values, is_name, number};

pub fn columns<'a>(
    document: Document<'a>,
    part: &Outline,
    monitor: &Monitor,
) -> Result<Vec<Column<'a>>> {
    let table = |labels, rows| {
        Table {
            document,
            name: part.name,
            labels,
            rows,
            monitor,
        }
        .columns()
    };
    if part.is_loop {
        return table(&part.labels, &part.spans);
    }
    let pairs = part.labels.chunks(1).zip(part.spans.chunks(1));
    pairs
        .map(|(label, span)| Ok(table(label, span)?.remove(0)))
        .collect()
}

struct Table<'a, 'b> {
    document: Document<'a>,
    name: &'b str,
    labels: &'b [&'b str],
    rows: &'b [Range<usize>],
    monitor: &'b Monitor,
}

/// One task's rows of a column.
enum Share<'a, 'v> {
    Numbers(&'v mut [f64]),
    Texts(&'v mut [Cow<'a, str>]),
}

fn number_in(token: Token) -> Option<f64> {
    (token.form == Form::Bare).then(|| number(token.text))?
}

impl<'a> Table<'a, '_> {
    fn columns(&self) -> Result<Vec<Column<'a>>> {
        // Rows too short for their labels must not be given room first.
        if self.rows.iter().any(|row| row.len() < self.labels.len()) {
            for row in self.rows {
                self.each_value(row, |_, _| {})?;
                self.monitor.check()?;
            }
        }
        let is_text: Vec<_> = (self.labels.iter())
            .map(|label| AtomicBool::new(is_name(label)))
            .collect();
        if let Some(row) = self.rows.first() {
            self.each_value(row, |column, token| {
                is_text[column].fetch_or(number_in(token).is_none(), Relaxed);
            })?;
        }
        // The first row is nearly always right about the rest; if not, the second attempt is.
        let count = || is_text.iter().filter(|flag| flag.load(Relaxed)).count();
        loop {
            let (before, values) = (count(), self.attempt(&is_text)?);
            if count() == before {
                let labels = self.labels.iter().map(|&label| label.to_owned());
                return Ok(labels
                    .zip(values)
                    .map(|(label, values)| Column { label, values })
                    .collect());
            }
        }
    }

    /// Marks the columns that turn out to be text.
    fn attempt(&self, is_text: &[AtomicBool]) -> Result<Vec<Values<'a>>> {
        let blank = |is_text: &AtomicBool| {
            if !is_text.load(Relaxed) {
                return Ok(Values::Numbers(memory::zeroed(self.rows.len())?.into()));
            }
            let mut texts = Vec::new();
            memory::reserve(&mut texts, self.rows.len())?;
            texts.resize(self.rows.len(), Cow::Borrowed(""));
            Ok(Values::Texts(texts))
        };
        let mut columns = is_text.iter().map(blank).collect::<Result<Vec<_>>>()?;
        let step = (TASK_VALUES / columns.len()).max(64);
        let mut tasks: Vec<_> = self
            .rows
            .chunks(step)
            .map(|rows| (rows, Vec::new()))
            .collect();
        for column in &mut columns {
            let shares: Vec<_> = match column {
                Values::Numbers(numbers) => numbers
                    .to_mut()
                    .chunks_mut(step)
                    .map(Share::Numbers)
                    .collect(),
                Values::Texts(texts) => texts.chunks_mut(step).map(Share::Texts).collect(),
                Values::Singles(_) => unreachable!("files are read in double"),
            };
            for (task, share) in tasks.iter_mut().zip(shares) {
                task.1.push(share);
            }
        }
        let fill = |(rows, mut shares): (&[Range<usize>], Vec<Share<'a, '_>>)| {
            for (index, row) in rows.iter().enumerate() {
                self.each_value(row, |column, token| match &mut shares[column] {
                    Share::Texts(texts) => texts[index] = token.value(),
                    Share::Numbers(numbers) => match number_in(token) {
                        Some(value) => numbers[index] = value,
                        None => is_text[column].store(true, Relaxed),
                    },
                })?;
            }
            self.monitor.advance(rows.len())
        };
        match tasks
            .into_par_iter()
            .find_map_first(|task| fill(task).err())
        {
            Some(error) => Err(error),
            None => Ok(columns),
        }
    }

    /// Fails unless the row has one value for each label.
    fn each_value(
        &self,
        row: &Range<usize>,
        mut visit: impl FnMut(usize, Token<'a>),
    ) -> Result<()> {
        let mut tokens = Tokens {
            document: self.document,
            position: row.start,
        };
        for column in 0..=self.labels.len() {
            match (tokens.before(row.end)?, column < self.labels.len()) {
                (Some(token), true) => visit(column, token),
                (None, false) => {}
                _ => return Err(self.ragged(row, count_values(self.document, row)?)),
            }
        }
        Ok(())
    }

    fn ragged(&self, row: &Range<usize>, count: usize) -> Error {
        let (labels, text) = (self.labels.len(), &self.document.text[row.clone()]);
        let advice = match count > labels {
            true => "text with spaces needs quotes",
            false if text.contains([',', ';']) => "values are separated by spaces or tabs",
            false => "an empty value is written \"\"",
        };
        let plural = |count| if count == 1 { "" } else { "s" };
        let cause = format!(
            "has {count} value{}, but the loop of data_{} has {labels} label{} ({advice}): {}",
            plural(count),
            excerpt(self.name),
            plural(labels),
            excerpt(text)
        );
        match count > labels {
            true => self.document.fault(row.start, cause),
            false => self.document.lack(row.start, cause),
        }
    }
}
