//! Writing blocks so that they read back the same, here and in RELION.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use lumex_base::text::excerpt;
use lumex_base::{Error, Monitor, Result, files, memory};
use rayon::prelude::*;

use super::tokens::{Role, is_blank, role_of};
use super::{Block, Column, EXACT_INTEGERS, TASK_VALUES, Values, is_name, number};

/// The tasks whose text is held at once.
const BATCH: usize = 64;

/// The columns of each block must be equally long.
pub fn write(name: &str, blocks: &[Block], monitor: &Monitor) -> Result<()> {
    // RELION converts a file without an optics table, and refuses to if it claims this version.
    let has_optics = blocks.iter().any(|block| block.name == "optics");
    let version = if has_optics {
        "# version 30001\n\n"
    } else {
        ""
    };
    monitor.begin(blocks.iter().map(Block::rows).sum());
    files::replace(name, |file| {
        let mut put = |text: &[u8]| {
            file.write_all(text)
                .map_err(|cause| files::cannot_write(name, cause))
        };
        for block in blocks {
            check_names(block)?;
            if !block.continues {
                put(format!("\n{version}data_{}\n\n", block.name).as_bytes())?;
            }
            if block.is_loop && !block.columns.is_empty() {
                put(b"loop_\n")?;
                for (column, number) in block.columns.iter().zip(1..) {
                    put(format!("_{} #{number}\n", column.label).as_bytes())?;
                }
            }
            put_rows(block, &mut put, monitor)?;
            put(b"\n")?;
        }
        Ok(())
    })
}

fn check_names(block: &Block) -> Result<()> {
    let refusal = |what: &str, name: &str, fault: &str| {
        let name = excerpt(name).escape_debug().to_string();
        Err(Error::bad_value(format!(
            "star has the {what} '{name}', which must hold no {fault}"
        )))
    };
    if block.name.bytes().any(is_blank) {
        return refusal("block", &block.name, "spaces");
    }
    let breaks = |byte| is_blank(byte) || byte == b'#' && block.is_loop;
    match block
        .columns
        .iter()
        .find(|column| column.label.bytes().any(breaks))
    {
        Some(column) => refusal("label", &column.label, "spaces and no #"),
        None => Ok(()),
    }
}

fn put_rows(
    block: &Block,
    mut put: impl FnMut(&[u8]) -> Result<()>,
    monitor: &Monitor,
) -> Result<()> {
    let must_quote: Vec<_> = block.columns.iter().map(passes_for_numbers).collect();
    let (rows, step) = (
        block.rows(),
        TASK_VALUES.div_ceil(block.columns.len().max(1)),
    );
    for first in (0..rows).step_by(step * BATCH) {
        let starts = (first..rows.min(first + step * BATCH))
            .into_par_iter()
            .step_by(step);
        let format = |start: usize| {
            monitor.check()?;
            format_rows(block, &must_quote, start..rows.min(start + step))
        };
        for text in starts.map(format).collect::<Vec<_>>() {
            put(&text?)?;
            monitor.advance(step.min(rows))?;
        }
    }
    Ok(())
}

fn passes_for_numbers(column: &Column) -> bool {
    let is_number = |text: &Cow<str>| number(text).is_some();
    matches!(&column.values, Values::Texts(texts) if !is_name(&column.label) && texts.iter().all(is_number))
}

fn format_rows(block: &Block, must_quote: &[bool], rows: Range<usize>) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut put = |text: &str| {
        memory::reserve(&mut out, text.len()).map(|()| out.extend_from_slice(text.as_bytes()))
    };
    for row in rows {
        for (index, column) in block.columns.iter().enumerate() {
            if !block.is_loop {
                put(&format!("_{:<40} ", column.label))?;
            }
            match &column.values {
                Values::Numbers(numbers) => put_number(numbers[row], numbers[row], &mut put)?,
                Values::Singles(numbers) => {
                    put_number(numbers[row], numbers[row] as f32, &mut put)?
                }
                Values::Texts(texts) => {
                    let text = &*texts[row];
                    let [open, close] = delimiters(text, must_quote[index]).map_err(|fault| {
                        Error::bad_value(format!(
                            "{} in row {} of data_{} holds {fault}, which a STAR file cannot",
                            column.label,
                            row + 1,
                            block.name
                        ))
                    })?;
                    // A text field opens at the start of a line, where the first column already is.
                    let starts_line = block.is_loop && index == 0;
                    let open = open
                        .strip_prefix('\n')
                        .filter(|_| starts_line)
                        .unwrap_or(open);
                    [open, text, close].into_iter().try_for_each(&mut put)?;
                }
            }
            put(if block.is_loop { " " } else { "\n" })?;
        }
        // With its last space, since relion_star_printtable stops at a line of one character.
        put(if block.is_loop { "\n" } else { "" })?;
    }
    Ok(out)
}

/// The fewest digits that give the value back in the precision of `stored`.
fn put_number(
    value: f64,
    stored: impl zmij::Float,
    mut put: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    // RELION's integer columns take no point and no exponent.
    let whole = value as i64;
    if (whole as f64).to_bits() == value.to_bits() && value.abs() < EXACT_INTEGERS {
        return put(itoa::Buffer::new().format(whole));
    }
    put(zmij::Buffer::new().format(stored))
}

/// What must stand before and after a text, or what is wrong with it.
fn delimiters(
    text: &str,
    must_quote: bool,
) -> std::result::Result<[&'static str; 2], &'static str> {
    let bytes = text.as_bytes();
    let is_reserved = |word: &str| {
        text.get(..word.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(word))
    };
    let is_plain = !must_quote
        && !bytes.iter().fold(false, |found, &byte| {
            found | is_blank(byte) | (byte == b'#')
        })
        && !matches!(bytes.first(), None | Some(b'"' | b'\'' | b';' | b'$'))
        && role_of(text) == Role::Value
        && !["loop_", "save_", "stop_", "global_"]
            .into_iter()
            .any(is_reserved);
    if is_plain {
        return Ok(["", ""]);
    }
    if bytes
        .iter()
        .any(|&byte| byte < b' ' && !matches!(byte, b'\t' | b'\n'))
    {
        return Err("a control character");
    }
    let is_closed_by = |quote: &str| {
        bytes
            .windows(2)
            .any(|pair| pair[0] == quote.as_bytes()[0] && is_blank(pair[1]))
    };
    let mut quotes = ["\"", "'"].into_iter();
    let quote = (quotes.clone().find(|quote| !text.contains(quote)))
        .or_else(|| quotes.find(|quote| !is_closed_by(quote)));
    match quote.filter(|_| !text.contains('\n')) {
        Some(quote) => Ok([quote; 2]),
        None if text.contains("\n;") => Err("a line that starts with ';'"),
        None => Ok(["\n;", "\n;"]),
    }
}
