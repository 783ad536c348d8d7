//! Tables in text files, as people and spreadsheets save them.

mod numbers;

pub use numbers::{DecimalMark, parse_any};

use crate::{Result, Source, memory};

/// What may stand between columns, the least ambiguous first. A space is any run of blanks.
pub const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];

const MOST_BYTES: u64 = 8 << 20;
const OPENING_BYTES: u64 = 64 << 10;

/// The whole of a small file. `advice` is for a user whose file is not text.
pub fn read(source: &Source, advice: &str) -> Result<String> {
    read_at_most(source, MOST_BYTES, advice)
}

/// As [`read`], for a format with a limit of its own.
pub fn read_at_most(source: &Source, most_bytes: u64, advice: &str) -> Result<String> {
    if source.length() > most_bytes {
        let (length, limit) = (source.length(), most_bytes >> 20);
        return Err(source.too_large(format!(
            "it has {length} bytes, and the limit is {limit} MiB"
        )));
    }
    let refusal = || {
        source.bad(format!(
            "it is not text in UTF-8, or in UTF-16 with a byte order mark; {advice}"
        ))
    };
    if opens_as_binary(source)? {
        return Err(refusal());
    }
    let bytes = source.bytes(0, source.length(), "its text")?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match is_binary(&text) {
        true => Err(refusal()),
        false => memory::joined(&[text.trim_end_matches(['\0', '\x1a'])]),
    }
}

/// Spares a large image that was named by mistake from being decoded, at several times its size.
pub fn opens_as_binary(source: &Source) -> Result<bool> {
    let opening = source.bytes(0, source.length().min(OPENING_BYTES), "its text")?;
    Ok(is_binary(&encoding_rs::UTF_8.decode(&opening).0))
}

fn is_binary(text: &str) -> bool {
    text.trim_end_matches('\0').contains('\0')
}

/// The lines of the text of `source`, however they end.
pub fn lines<'a>(source: &Source, text: &'a str, most: usize) -> Result<Vec<&'a str>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = memory::collected(lines.take(most + 1).map(Ok))?;
    if lines.len() > most {
        return Err(source.too_large(format!("it has over {most} lines")));
    }
    Ok(lines)
}

/// A line's fields, without quotes and a closing remark. Empty ones are kept.
pub fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let separates = move |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && (letter == separator || separator == ' ' && letter == '\t')
    };
    let is_padding = |letter: char| letter.is_whitespace() || "\"'\u{feff}".contains(letter);
    (line.split(separates))
        .map(move |field| field.trim_matches(is_padding))
        .take_while(|field| !is_remark(field))
}

/// A spreadsheet's error, such as `#REF!`, is none.
fn is_remark(field: &str) -> bool {
    field.starts_with(['#', '%']) && !field.ends_with(['!', '?']) && field != "#N/A"
}

/// As much of a text as a message quotes.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).collect()
}
