//! From markers to lines and frames.

use std::ops::Range;

use lumex_base::{Result, memory};

use super::header::Scan;
use super::survey::Marker;

#[derive(Debug, Clone)]
pub struct Line {
    /// From its start marker to the next line's, so the retrace is included.
    pub records: Range<usize>,
    /// In sync periods from the start of the file.
    pub start: u64,
    pub duration: u64,
}

pub struct Raster {
    pub lines: Vec<Line>,
    /// The lines of each frame, without the partial first and last ones. Never empty.
    pub frames: Vec<Range<usize>>,
}

impl Raster {
    /// `None` if no line ever starts.
    pub fn new(markers: &[Marker], scan: &Scan, record_count: usize) -> Result<Option<Self>> {
        let (mut lines, mut firsts): (Vec<Line>, Vec<usize>) = Default::default();
        let has_frame_markers = markers.iter().any(|marker| marker.bits & scan.frame != 0);
        let mut starts_frame = true;
        // A marker with several bits ends a frame and a line before it starts the next line.
        for marker in markers {
            starts_frame |= marker.bits & scan.frame != 0;
            if marker.bits & scan.line_stop != 0
                && let Some(line) = lines.last_mut().filter(|line| line.duration == 0)
            {
                line.duration = marker.time.saturating_sub(line.start);
            }
            if marker.bits & scan.line_start != 0 {
                if starts_frame {
                    memory::push(&mut firsts, lines.len())?;
                }
                if let Some(previous) = lines.last_mut() {
                    previous.records.end = marker.record;
                }
                let line = Line {
                    records: marker.record..record_count,
                    start: marker.time,
                    duration: 0,
                };
                memory::push(&mut lines, line)?;
                starts_frame = !has_frame_markers && lines.len() % scan.rows == 0;
            }
        }
        if lines.is_empty() {
            return Ok(None);
        }
        end_open_lines(&mut lines, scan);
        let ends = firsts.iter().copied().skip(1).chain([lines.len()]);
        let frames = firsts.iter().zip(ends).map(|(&first, end)| first..end);
        let frames = without_partial_ends(frames.collect(), scan.rows);
        Ok(Some(Self { lines, frames }))
    }

    /// The records of some consecutive lines.
    pub fn records(&self, lines: Range<usize>) -> Range<usize> {
        match &self.lines[lines] {
            [] => 0..0,
            lines @ [first, ..] => first.records.start..lines[lines.len() - 1].records.end,
        }
    }

    /// The records of the partial frames at the two ends.
    pub fn partial_frames(&self) -> [Range<usize>; 2] {
        let (first, last) = (&self.frames[0], &self.frames[self.frames.len() - 1]);
        [0..first.start, last.end..self.lines.len()].map(|lines| self.records(lines))
    }
}

/// A line without a stop marker lasts as long as the others do. If none has one, it lasts as long
/// as the header says, or else as long as lines are apart.
fn end_open_lines(lines: &mut [Line], scan: &Scan) {
    let gap = |pair: &[Line]| pair[1].start.saturating_sub(pair[0].start);
    let usual = typical(lines.iter().map(|line| line.duration))
        .or(scan.line_duration)
        .or_else(|| typical(lines.windows(2).map(gap)));
    for line in lines.iter_mut().filter(|line| line.duration == 0) {
        line.duration = usual.unwrap_or(1);
    }
}

/// The median of the first durations that are known.
fn typical(durations: impl Iterator<Item = u64>) -> Option<u64> {
    let mut known: Vec<_> = durations.filter(|&time| time > 0).take(1001).collect();
    known.sort_unstable();
    known.get(known.len() / 2).copied()
}

/// A recording can start and stop in mid-frame. Summing such a frame would leave a step in the
/// image, and the first one's rows are unknown. Scanners often lose one line of a whole frame.
fn without_partial_ends(mut frames: Vec<Range<usize>>, rows: usize) -> Vec<Range<usize>> {
    let whole = frames.iter().map(Range::len).max().unwrap_or(0).min(rows);
    let is_partial = |frame: &Range<usize>| frame.len() + 1 < whole;
    frames.pop_if(|frame| is_partial(frame));
    if frames.first().is_some_and(is_partial) {
        frames.remove(0);
    }
    frames
}
