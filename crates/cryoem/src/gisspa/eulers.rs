//! The views of a stack of projections: a line of `alt az`, or `alt az phi`, for each.

use lumex_base::{Monitor, Result, Source, memory};

use super::{for_each_line, from_eman, unquoted};

/// RELION's angles.
pub fn read(file: &str, monitor: &Monitor) -> Result<Vec<[f64; 3]>> {
    let source = Source::open(file)?;
    let (mut eulers, mut columns) = (Vec::new(), None);
    for_each_line(&source, monitor, |line| {
        let text = line.text.split('#').next().unwrap_or_default().trim();
        let is_separator = |letter: char| letter.is_whitespace() || ";|".contains(letter);
        let fields: Vec<_> = match text.contains(is_separator) {
            true => text.split(is_separator).collect(),
            false => text.split(',').collect(),
        };
        let fields: Vec<_> = (fields.iter().map(|field| unquoted(field.trim_matches(','))))
            .filter(|field| !field.is_empty())
            .collect();
        let is_title = |field: &&str| field.starts_with(char::is_alphabetic);
        if columns.is_none() && fields.first().is_some_and(is_title) {
            return Ok(());
        }
        let count = fields.len();
        if !(2..=3).contains(&count) {
            return Err(line.bad(format!(
                "it has {count} columns, but needs alt and az, or alt, az and phi"
            )));
        } else if *columns.get_or_insert(count) != count {
            return Err(line.bad(format!("it has {count} columns, unlike the lines before")));
        }
        let mut angles = [0.0; 3];
        for ((angle, name), field) in angles.iter_mut().zip(["alt", "az", "phi"]).zip(fields) {
            *angle = line.value(name, field)?;
        }
        memory::push(&mut eulers, from_eman(angles))
    })?;
    match eulers.is_empty() {
        true => Err(source.bad("it holds no angles")),
        false => Ok(eulers),
    }
}
