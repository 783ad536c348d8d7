//! Antenna positions as text: CASA's configuration files, and tables from spreadsheets.

mod columns;
mod rows;

use lumex_base::text::{self, DecimalMark, excerpt};
use lumex_base::{Result, Source, memory};

use columns::Columns;
use rows::{Line, Rows};

const MOST_LINES: usize = 200_000;
/// In metres from the Earth's centre: the poles' sea level to the highest sites, with a margin.
const SURFACE: std::ops::Range<f64> = 6.3e6..6.45e6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    Geocentric,
    /// East, north and up.
    Local,
}

impl Frame {
    pub fn name(self) -> &'static str {
        match self {
            Self::Geocentric => "geocentric",
            Self::Local => "local",
        }
    }
}

pub struct Layout {
    /// In metres.
    pub positions: Vec<[f64; 3]>,
    pub names: Vec<String>,
    pub frame: Frame,
}

pub fn read(name: &str) -> Result<Layout> {
    let source = Source::open(name)?;
    let text = text::read(&source, "save the antenna list as CSV")?;
    let lines = text::lines(&source, &text, MOST_LINES)?;
    let declared = declared_frame(&lines).map_err(|cause| source.unsupported(cause))?;
    let bad = |cause| source.bad(cause);
    let table = Rows::new(rows::in_fields(&lines)?).map_err(bad)?;
    let columns = Columns::find(&table, declared.is_some()).map_err(bad)?;
    let positions = numbers(&table, columns.position).map_err(bad)?.into_iter();
    let positions: Vec<_> =
        (positions.map(|position| [0, 1, 2].map(|k| position[k] * columns.metres[k]))).collect();
    let name = |(row, number): (&Line, usize)| match columns.name.map(|column| row.field(column)) {
        None | Some("") => Ok(number.to_string()),
        Some(name) => memory::joined(&[name]),
    };
    Ok(Layout {
        frame: frame(&table.rows, &positions, declared.or(columns.frame)).map_err(bad)?,
        names: memory::collected(table.rows.iter().zip(1..).map(name))?,
        positions,
    })
}

/// A result whose error is the cause alone, without the file's name.
type Reading<T> = std::result::Result<T, String>;

/// What CASA's remark `# coordsys=...` says.
fn declared_frame(lines: &[&str]) -> Reading<Option<Frame>> {
    let system = lines.iter().find_map(|line| {
        let (key, value) = line.split_once('=')?;
        let is_padding = |letter: char| !letter.is_alphanumeric();
        let word = value.split(is_padding).find(|word| !word.is_empty())?;
        (key.trim_matches(is_padding)
            .eq_ignore_ascii_case("coordsys"))
        .then(|| word.to_uppercase())
    });
    match system.as_deref() {
        None => Ok(None),
        Some("XYZ" | "ITRF" | "ECEF") => Ok(Some(Frame::Geocentric)),
        Some("LOC" | "LOCAL" | "ENU") => Ok(Some(Frame::Local)),
        Some(other) => Err(format!(
            "its coordsys is {}; convert it to XYZ (geocentric) or LOC (east, north, up)",
            excerpt(other)
        )),
    }
}

/// Three columns, with the one decimal mark that makes sense of them all.
fn numbers(table: &Rows, columns: [usize; 3]) -> Reading<Vec<[f64; 3]>> {
    let fields =
        || (table.rows.iter()).flat_map(|row| columns.map(|column| (row, row.field(column))));
    if let Some((row, field)) = fields().find(|field| text::parse_any(field.1).is_none()) {
        return Err(row.complaint(&format!("'{}' is not a finite number", excerpt(field))));
    }
    let read_with = |mark: DecimalMark| -> Option<Vec<f64>> {
        fields().map(|field| mark.parse(field.1)).collect()
    };
    let with_comma = fields().find(|field| field.1.contains(','));
    let values = match (DecimalMark::BOTH.map(read_with), with_comma) {
        ([Some(point), Some(comma)], Some((row, field))) if point != comma => {
            return Err(row.complaint(&format!(
                "the comma in {field} could be decimal or separate thousands; save the file \
                 without thousands separators and with more than three decimals"
            )));
        }
        ([Some(only), _] | [_, Some(only)], _) => only,
        (_, with_comma) => {
            let row = with_comma.map_or(&table.rows[0], |field| field.0);
            return Err(row.complaint("the file mixes decimal commas and points; use one of them"));
        }
    };
    Ok(values.as_chunks().0.into())
}

fn frame(rows: &[Line], positions: &[[f64; 3]], declared: Option<Frame>) -> Reading<Frame> {
    let is_on_earth = |[x, y, z]: &[f64; 3]| SURFACE.contains(&x.hypot(*y).hypot(*z));
    let mostly = 2 * positions
        .iter()
        .filter(|position| is_on_earth(position))
        .count()
        > rows.len();
    let frame = declared.unwrap_or(if mostly {
        Frame::Geocentric
    } else {
        Frame::Local
    });
    let is_stray = |position: &[f64; 3]| match frame {
        Frame::Geocentric => !is_on_earth(position),
        Frame::Local => !position.iter().all(|value| value.is_finite()),
    };
    match positions.iter().position(is_stray) {
        None => Ok(frame),
        Some(stray) => Err(rows[stray].complaint(&format!(
            "that is no place on the Earth's surface, in {} metres",
            frame.name()
        ))),
    }
}
