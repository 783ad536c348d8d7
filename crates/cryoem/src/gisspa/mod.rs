//! GisSPA's text files: its config, its lists of micrographs and of hits, and its Euler files.

pub mod config;
pub mod eulers;
pub mod list;

use std::fmt::Display;

use lumex_base::{Error, Monitor, Result, Source, text};

const MOST_BYTES: u64 = 1 << 30;
const MOST_LINES: usize = 5_000_000;

/// A line that is neither blank nor a remark.
struct Line<'a> {
    source: &'a Source,
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn bad(&self, cause: impl Display) -> Error {
        let (number, excerpt) = (self.number, text::excerpt(self.text));
        (self.source).bad(format!("line {number} ('{excerpt}'): {cause}"))
    }

    /// A comma is refused: 3,336 is as likely a pixel size as a count.
    fn value(&self, name: &str, spelling: &str) -> Result<f64> {
        let value = spelling.trim().replace('\u{2212}', "-").parse().ok();
        value.filter(|x: &f64| x.is_finite()).ok_or_else(|| {
            let spelling = text::excerpt(spelling);
            self.bad(format!(
                "{name} is '{spelling}', but must be a number such as 2.5"
            ))
        })
    }
}

fn for_each_line(
    source: &Source,
    monitor: &Monitor,
    mut visit: impl FnMut(&Line) -> Result<()>,
) -> Result<()> {
    let content = text::read_at_most(source, MOST_BYTES, "GisSPA's lists and configs are")?;
    for (number, line) in (1..).zip(text::lines(source, &content, MOST_LINES)?) {
        monitor.check()?;
        // Spreadsheets pad rows with separators, and joined files keep their byte order marks.
        let text = line.trim_matches(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c));
        if !text.is_empty() && !text.starts_with('#') {
            visit(&Line {
                source,
                number,
                text,
            })?;
        }
    }
    Ok(())
}

/// RELION's `[rot, tilt, psi]` for EMAN's `[alt, az, phi]`, within ±180°.
fn from_eman([alt, az, phi]: [f64; 3]) -> [f64; 3] {
    let wrapped = |angle: f64| angle - 360.0 * ((angle - 180.0) / 360.0).ceil();
    [wrapped(az - 90.0), alt, wrapped(phi + 90.0)]
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(text)
}
