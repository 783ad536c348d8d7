//! Reading a region file. Nothing is allocated on the header's word.

use std::fmt::Display;

use lumex_base::text::{self, excerpt, parse_any};
use lumex_base::{Error, Monitor, Result, Source, memory};

use super::spelling::Spelling;
use super::{GEOMETRY, MOST_BYTES, MOST_LINES, MOST_VALUES, frame_of};
use crate::frames::Frame;

const HEADER: &str = "an Oxford region file starts with the descriptors' length (1.0 for none) \
                      and the number of regions";

pub struct RegionFile {
    pub frames: Vec<Frame>,
    /// Of one descriptor; 0 if there are none.
    pub length: usize,
    pub descriptors: Vec<f64>,
}

pub fn read(name: &str, monitor: &Monitor) -> Result<RegionFile> {
    let source = Source::open(name)?;
    let text = text::read_at_most(&source, MOST_BYTES, "an Oxford region file is")?;
    let lines = text::lines(&source, &text, MOST_LINES)?;
    monitor.begin(lines.len());
    let mut reader = Reader {
        source: &source,
        monitor,
        spelling: Spelling::of(&lines),
        lines: &lines,
        position: 0,
    };
    let header = reader.header()?;
    reader.regions(header)
}

struct Reader<'a> {
    source: &'a Source,
    monitor: &'a Monitor,
    spelling: Spelling,
    lines: &'a [&'a str],
    /// The number of the line last read, from 1.
    position: usize,
}

impl<'a> Reader<'a> {
    fn next_line(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<&'a str>> {
        while let Some(line) = self.lines.get(self.position) {
            self.position += 1;
            self.monitor.advance(1)?;
            if is_wanted(line) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn refusal(&self, position: usize, fault: impl Display) -> Error {
        let line = excerpt(self.lines[position - 1]).replace(char::is_control, " ");
        (self.source).bad(format!("in line {position} ('{line}'), {fault}"))
    }

    /// The descriptors' length as declared, and the number of regions.
    fn header(&mut self) -> Result<[usize; 2]> {
        let (spelling, mut header) = (self.spelling, Vec::new());
        while header.len() < 2 {
            let Some(line) = self.next_line(|line| !line.is_empty())? else {
                let cause = format!("its {} lines have no header; {HEADER}", self.position);
                let is_foreign =
                    header.is_empty() && self.lines.iter().any(|line| !line.is_empty());
                return Err(match is_foreign {
                    true => self.source.bad(cause),
                    false => self.source.truncated(cause),
                });
            };
            let fields = Vec::from_iter(spelling.fields(line).take(GEOMETRY + 1));
            if !fields.iter().all(|field| is_numeric(field)) {
                continue;
            }
            if header.len() + fields.len() > 2 {
                return Err(self.refusal(self.position, format!("a row comes early; {HEADER}")));
            }
            for field in fields {
                // Both 1,000 regions and a length of 1,0 are meant to be whole.
                let mut readings = text::DecimalMark::BOTH
                    .into_iter()
                    .flat_map(|mark| mark.parse(field));
                let most = [MOST_VALUES, MOST_LINES][header.len()];
                let is_count =
                    |value: &f64| value.fract() == 0.0 && (0.0..=most as f64).contains(value);
                let value = readings.find(is_count).ok_or_else(|| {
                    let fault = format!("a whole number from 0 to {most} is due; {HEADER}");
                    self.refusal(self.position, fault)
                })?;
                header.push(value as usize);
            }
        }
        Ok([header[0], header[1]])
    }

    /// Appends the next line that has any number. Headings and empty rows have none.
    fn append_line(&mut self, row: &mut Vec<f64>) -> Result<bool> {
        let spelling = self.spelling;
        let Some(line) = self.next_line(|line| spelling.fields(line).any(is_numeric))? else {
            return Ok(false);
        };
        for field in spelling.fields(line) {
            let number = spelling.number(field);
            row.push(number.map_err(|fault| self.refusal(self.position, fault))?);
        }
        Ok(true)
    }

    fn regions(&mut self, [declared, count]: [usize; 2]) -> Result<RegionFile> {
        let mut file = RegionFile {
            frames: Vec::new(),
            length: if declared == 1 { 0 } else { declared },
            descriptors: Vec::new(),
        };
        let mut row = Vec::new();
        for index in 0..count {
            row.clear();
            if !self.append_line(&mut row)? {
                let last = self.position;
                return Err(self.source.truncated(format!(
                    "its header counts {count} regions, but it ends in line {last} after {index}"
                )));
            }
            // A length of 1 stands for none, unless there is one.
            if (index, declared, row.len()) == (0, 1, GEOMETRY + 1) {
                file.length = 1;
            }
            let start = self.position;
            self.complete(&mut row, index + 1, file.length)?;
            let (geometry, descriptor) = row.split_first_chunk().expect("the row is complete");
            let frame = frame_of(*geometry).ok_or_else(|| {
                self.refusal(
                    start,
                    "u v a b c is no ellipse, which needs a > 0 and a c > b^2",
                )
            })?;
            memory::push(&mut file.frames, frame)?;
            memory::reserve(&mut file.descriptors, descriptor.len())?;
            file.descriptors.extend(descriptor);
        }
        // A footer starts with a word.
        let spelling = self.spelling;
        match self.next_line(|line| spelling.fields(line).next().is_some_and(is_numeric))? {
            None => Ok(file),
            Some(_) => Err(self.refusal(
                self.position,
                format!("numbers follow the last region; the header counts {count}"),
            )),
        }
    }

    /// A region starts a line, and may run on over others.
    fn complete(&mut self, row: &mut Vec<f64>, region: usize, length: usize) -> Result<()> {
        let (start, width, mut found) = (self.position, GEOMETRY + length, row.len());
        let fault = |found| {
            format!(
                "region {region} has {found} numbers, but needs u v a b c and {length} of a descriptor"
            )
        };
        while row.len() < width {
            found = row.len();
            if !self.append_line(row)? {
                let cause = format!("from line {start}, {}", fault(found));
                return Err(self.source.truncated(cause));
            }
        }
        match row.len() == width {
            true => Ok(()),
            false if self.position == start => Err(self.refusal(start, fault(found))),
            false => {
                let (last, more) = (self.position, row.len() - found);
                let fault = format!("{}; line {last} has {more} more", fault(found));
                Err(self.refusal(start, fault))
            }
        }
    }
}

/// NaN and Inf count, so that their rows are refused rather than skipped.
fn is_numeric(field: &str) -> bool {
    field.parse::<f64>().is_ok() || parse_any(field).is_some()
}
