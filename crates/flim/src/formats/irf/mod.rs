//! An instrument response as two columns of text: times and counts.

mod grid;
mod table;
mod unit;

use lumex_base::text::{self, DecimalMark};
use lumex_base::{Monitor, Result, Source};

use grid::{Grid, rounded};
use table::{Line, Table};
pub use unit::TIME_UNITS;

use super::warn;
use crate::decays::{MOST_BINS, Timing};

const MOST_LINES: usize = 4 * MOST_BINS;
/// In bins: how near the first time must be to a bin's edge or centre to count as that.
const EDGE_TOLERANCE: f64 = 0.1;
/// In ns. Bins as wide as this are more likely picoseconds, or bin numbers, without a heading.
const SUSPECT_WIDTH: f64 = 0.999;

/// The counts on bins that start at time zero. `unit`, in ns, overrides what the header says.
pub fn read(name: &str, unit: Option<f64>, monitor: &Monitor) -> Result<(Vec<f64>, Timing)> {
    let source = Source::open(name)?;
    let text = text::read(&source, "lumex.flim.read opens PTU and SDT files")?;
    let lines = text::lines(&source, &text, MOST_LINES)?;

    let table = Table::new(&source, &lines)?;
    let (grid, counts) = interpret(&table).map_err(|cause| source.bad(cause))?;
    let unit = match unit {
        Some(unit) => Some(unit),
        None => unit::declared(&table.header).map_err(|cause| source.bad(cause))?,
    };
    let bin_width = grid.step * unit.unwrap_or(1.0);
    let width = rounded(bin_width);
    let advice = "if its times are in another unit, pass 'TimeUnit'";
    let timing = Timing::new(bin_width, f64::NAN, ["", ""])
        .map_err(|_| source.bad(format!("its bins would be {width} ns wide; {advice}")))?;
    if unit.is_none() && bin_width >= SUSPECT_WIDTH {
        let message = format!("the file names no unit, so its bins are {width} ns wide; {advice}");
        warn(monitor, "lumex:flim:wideBins", message);
    }

    let first_bin = first_bin(grid.start / grid.step, bin_width, monitor);
    if first_bin.saturating_add(counts.len()) > MOST_BINS {
        return Err(source.too_large(format!(
            "its {} rows, and the {first_bin} bins between time zero and the first of them, are \
             more than {MOST_BINS} bins",
            counts.len()
        )));
    }
    Ok(([vec![0.0; first_bin], counts].concat(), timing))
}

/// The times and counts, with the one decimal mark that makes sense of the whole table.
fn interpret(table: &Table) -> std::result::Result<(Grid, Vec<f64>), String> {
    let fields = || {
        let rows = table.rows.iter();
        rows.flat_map(|row| row.fields.iter().map(move |field| (row.number, *field)))
    };
    let read_with = |mark: DecimalMark| {
        let values = fields().map(|(number, field)| mark.parse(field).ok_or((number, field)));
        let values: Vec<_> = values.collect::<std::result::Result<_, _>>()?;
        let (times, counts): (Vec<_>, Vec<_>) =
            values.chunks(2).map(|row| (row[0], row[1])).unzip();
        Ok(Grid::fit(&times, &table.rows).map(|grid| (grid, counts)))
    };
    // Without a comma or a semicolon anywhere, nothing suggests that 1.234 is not what it seems.
    let may_be_continental = table.separator == ';' || fields().any(|field| field.1.contains(','));
    let (grid, counts) = match DecimalMark::BOTH.map(read_with) {
        [Ok(Ok(point)), Ok(Ok(comma))] if point != comma && may_be_continental => {
            let (number, field) = (fields().find(|field| field.1.contains(['.', ','])))
                .expect("only a mark can make the two differ");
            return Err(format!(
                "the mark in {field}, in line {number}, could be decimal or separate thousands; \
                 save the file without thousands separators and with more than three decimals"
            ));
        }
        [Ok(Ok(only)), _] | [_, Ok(Ok(only))] => only,
        [Ok(Err(uneven)), _] | [_, Ok(Err(uneven))] => return Err(uneven),
        [Err(not_point), Err(not_comma)] => {
            let [(first, comma), (second, point)]: [(usize, &str); 2] = [not_point, not_comma];
            return Err(format!(
                "{comma} in line {first} has a decimal comma, but {point} in line {second} a \
                 decimal point; use one of them throughout"
            ));
        }
    };
    // A damaged first row would otherwise pass for a title.
    let starts_late = grid.start > 0.75 * grid.step;
    let has_empty_time =
        |line: &Line| table.separator != ' ' && line.text.starts_with(table.separator);
    let is_lost_row = |line: &&Line| match line.first_number() {
        Some(time) => {
            grid.is_preceded_by(time)
                || starts_late && line.fields.len() == 1 && has_empty_time(line)
        }
        None => starts_late && line.lacks_time(),
    };
    match table.header.last().filter(is_lost_row) {
        Some(line) => Err(line.complaint()),
        None => Ok((grid, counts)),
    }
}

/// The bin that holds the first time, which is `start` bins after time zero.
fn first_bin(start: f64, bin_width: f64, monitor: &Monitor) -> usize {
    let bin = (start + EDGE_TOLERANCE).floor().max(0.0);
    let rest = start - bin;
    if rest.abs() > EDGE_TOLERANCE && (rest - 0.5).abs() > EDGE_TOLERANCE {
        let message = format!(
            "the first time, {} ns, starts no bin from time zero, so every time was moved by \
             {} ns; 'Shift' in lumex.flim.fit moves the response back",
            rounded(start * bin_width),
            rounded(-rest * bin_width)
        );
        warn(monitor, "lumex:flim:moved", message);
    }
    bin as usize
}
