//! The unit of time that a text's header declares.

use super::table::Line;

/// The names that the option `TimeUnit` takes, and the nanoseconds in each.
pub const TIME_UNITS: [(&str, f64); 6] = [
    ("fs", 1e-6),
    ("ps", 1e-3),
    ("ns", 1.0),
    ("us", 1e3),
    ("ms", 1e6),
    ("s", 1e9),
];
/// Other spellings of what precedes "s", "sec" or "seconds", in the order of [`TIME_UNITS`].
const PREFIXES: [&[&str]; 6] = [
    &["f", "femto"],
    &["p", "pico"],
    &["n", "nano"],
    &["u", "\u{b5}", "\u{3bc}", "micro"],
    &["m", "milli"],
    &[""],
];
const SECONDS: [&str; 5] = ["s", "sec", "secs", "second", "seconds"];
/// Headings of a first column that holds no times.
const BIN_NUMBERS: [&str; 6] = ["bin", "bins", "chan", "channel", "channels", "index"];

fn nanoseconds_in(word: &str) -> Option<f64> {
    let is_named = |prefix: &&str| {
        word.strip_prefix(prefix)
            .is_some_and(|rest| SECONDS.contains(&rest))
    };
    let index = PREFIXES
        .iter()
        .position(|prefixes| prefixes.iter().any(is_named));
    index.map(|index| TIME_UNITS[index].1)
}

fn words(text: &str) -> Vec<String> {
    let is_letter = |letter: char| letter.is_alphanumeric() || "'\u{fffd}".contains(letter);
    let words = text
        .split(|letter| !is_letter(letter))
        .map(|word| word.trim_matches('\''));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether a column's heading starts by calling it times.
pub fn names_time(heading: &str) -> bool {
    words(heading)
        .first()
        .is_some_and(|word| ["time", "t", "delay"].contains(&word.as_str()))
}

/// Nanoseconds in the unit of the times, if the header says. It may say so in the columns'
/// heading, as in `Time [ps]`, or in any line like `Time unit: ps`.
pub fn declared(header: &[Line]) -> Result<Option<f64>, String> {
    let worded = header.iter().rev().map(|line| (line, words(line.text)));
    for (above, (line, words)) in worded.filter(|line| !line.1.is_empty()).enumerate() {
        // A heading may take two lines, as with a row of names over a row of units.
        let is_heading = above == 0 || above == 1 && names_time(line.text);
        let is_number = |word: &String| word.starts_with(|letter: char| letter.is_ascii_digit());
        // "50 ps" and "Resolution (ps): 4" are quantities, and say nothing of the column.
        let is_quantity = |index: usize| {
            let mut around = words.iter().take(index + 2).skip(index.saturating_sub(1));
            around.any(is_number)
        };
        for (index, word) in words.iter().enumerate() {
            let before = words[..index].last().map_or("", String::as_str);
            let is_in_heading =
                is_heading && (index <= 1 || ["time", "delay", "in"].contains(&before));
            if is_quantity(index) || !(is_in_heading || ["unit", "units"].contains(&before)) {
                continue;
            } else if let Some(unit) = nanoseconds_in(word) {
                return Ok(Some(unit));
            } else if word == "\u{fffd}s" {
                let number = line.number;
                return Err(format!(
                    "the unit in line {number} is not UTF-8; pass 'TimeUnit'"
                ));
            }
        }
        let is_bin_numbers = words
            .first()
            .is_some_and(|word| BIN_NUMBERS.contains(&word.as_str()));
        if is_heading && is_bin_numbers && !words.iter().any(is_number) {
            return Err(format!(
                "line {} calls the first column '{}', but it must be times; if it is, pass \
                 'TimeUnit', and if not, give the counts to lumex.flim.decays with their bin width",
                line.number, words[0]
            ));
        }
    }
    Ok(None)
}
