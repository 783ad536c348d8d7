//! The second pass over the records, which sorts one channel's photons into bins and pixels.

use std::hint::select_unpredictable;
use std::ops::Range;

use lumex_base::{Result, memory, threads};
use ndarray::{ArrayViewMut2, ArrayViewMut3, Axis};

use super::header::Scan;
use super::raster::{Line, Raster};
use super::records::{Record, Window, pieces};
use super::sweep::Sweep;
use crate::formats::Dropped;
use crate::formats::counts::Count;

/// The most rows that a thread takes at once. They share cache lines.
const BAND_ROWS: usize = 32;
/// The records that are searched for photons before those are placed.
const BATCH: usize = 256;
/// Nearly every count misses the cache, so it is fetched this many photons before it is raised.
const LAG: usize = 32;

/// The photons of some ranges of records: those in each bin, and the number beyond the last.
/// `channel` is from 0.
pub fn decay<R: Record>(
    windows: &mut [Window],
    ranges: impl IntoIterator<Item = Range<usize>, IntoIter: Send>,
    channel: u32,
    bins: usize,
) -> Result<(Vec<u64>, usize)> {
    // Two more bins take the late photons and the other records.
    let (late, other) = (bins, bins + 1);
    let new = |window| Ok((window, memory::zeroed::<u64>(bins + 2)?));
    let mut workers: Vec<_> = windows.iter_mut().map(new).collect::<Result<_>>()?;
    let tasks = ranges.into_iter().flat_map(pieces);
    threads::share(tasks, &mut workers, |(window, counts), piece| {
        window.each(piece.clone(), piece.end, |records| {
            for &record in records {
                let bin = (R::delay(record) as usize).min(late);
                counts[select_unpredictable(R::channel(record) == channel, bin, other)] += 1;
            }
            Ok(())
        })
    })?;
    let total = |bin: usize| workers.iter().map(|worker| worker.1[bin]).sum();
    Ok(((0..bins).map(total).collect(), total(late) as usize))
}

/// One channel of some frames.
pub struct Image<'a> {
    pub scan: &'a Scan,
    pub sweep: Sweep,
    pub raster: &'a Raster,
    /// The lines of each frame.
    pub frames: &'a [Range<usize>],
    /// From 0.
    pub channel: u32,
}

#[derive(Default)]
struct Tally {
    dropped: Dropped,
    placed: usize,
    overflowed: bool,
}

impl Image<'_> {
    /// Adds the photons to `planes` (bin, column, row), and returns their number and those
    /// dropped. `None` if a count overflowed.
    pub fn fill<R: Record, E: Count>(
        &self,
        windows: &mut [Window],
        mut planes: ArrayViewMut3<E>,
    ) -> Result<Option<(usize, Dropped)>> {
        let height = self.scan.rows.div_ceil(2 * windows.len()).min(BAND_ROWS);
        let bands = planes.axis_chunks_iter_mut(Axis(2), height).enumerate();
        let new = |window| (window, Tally::default());
        let mut workers: Vec<_> = windows.iter_mut().map(new).collect();
        threads::share(bands, &mut workers, |(window, tally), (index, mut band)| {
            let top = index * height;
            for frame in self.frames {
                let end = frame.end.min(frame.start + top + band.len_of(Axis(2)));
                let lines = end.min(frame.start + top)..end;
                let needed = self.raster.records(lines.clone()).end;
                let rows = band.axis_iter_mut(Axis(2)).zip(top..);
                for (line, (counts, row)) in self.raster.lines[lines].iter().zip(rows) {
                    if !tally.overflowed {
                        self.add_line::<R, E>(window, line, needed, row, counts, tally)?;
                    }
                }
            }
            Ok(())
        })?;
        let (mut placed, mut total) = (0, Dropped::default());
        for (_, tally) in &workers {
            placed += tally.placed;
            total.outside_lines += tally.dropped.outside_lines;
            total.beyond_last_bin += tally.dropped.beyond_last_bin;
        }
        Ok((!workers.iter().any(|worker| worker.1.overflowed)).then_some((placed, total)))
    }

    fn add_line<R: Record, E: Count>(
        &self,
        window: &mut Window,
        line: &Line,
        needed: usize,
        row: usize,
        mut counts: ArrayViewMut2<E>,
        tally: &mut Tally,
    ) -> Result<()> {
        let is_backward = self.scan.bidirectional && row % 2 == 1;
        if is_backward {
            counts.invert_axis(Axis(1));
        }
        let shift = if is_backward {
            self.scan.line_shift
        } else {
            0.0
        };
        let mut last_overflow = -((line.start % R::WRAP) as i64);
        let mut batch = [Photon::default(); BATCH];
        let mut backlog = Backlog::default();
        window.each(line.records.clone(), needed, |records| {
            for records in records.chunks(BATCH) {
                let photons = select::<R>(records, self.channel, &mut last_overflow, &mut batch);
                place(
                    photons,
                    line.duration,
                    shift,
                    &self.sweep,
                    &mut backlog,
                    &mut counts,
                    tally,
                );
            }
            Ok(())
        })?;
        tally.placed += backlog.total;
        for &index in backlog.places.iter().take(backlog.total) {
            tally.overflowed |= raise(&mut counts, index);
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
struct Photon {
    /// In sync periods from its line's start.
    time: i64,
    delay: u32,
}

/// The bins and columns of the latest photons, which have not been counted yet.
#[derive(Default)]
struct Backlog {
    places: [[u32; 2]; LAG],
    total: usize,
}

/// The photons of one channel. `last_overflow` is a time like theirs.
#[inline(never)]
fn select<'b, R: Record>(
    records: &[u32],
    channel: u32,
    last_overflow: &mut i64,
    batch: &'b mut [Photon; BATCH],
) -> &'b [Photon] {
    let mut found = 0;
    for &record in records {
        *last_overflow += i64::from(R::overflows(record)) * R::WRAP as i64;
        batch[found % BATCH] = Photon {
            time: *last_overflow + R::sync(record) as i64,
            delay: R::delay(record),
        };
        found += usize::from(R::channel(record) == channel);
    }
    &batch[..found]
}

/// Counts photons in a line (bin, column), moved by `shift` pixels towards its start.
#[inline(never)]
fn place<E: Count>(
    photons: &[Photon],
    duration: u64,
    shift: f64,
    sweep: &Sweep,
    backlog: &mut Backlog,
    counts: &mut ArrayViewMut2<E>,
    tally: &mut Tally,
) {
    let (bins, width) = (counts.nrows(), counts.ncols() as f64);
    let (first, strides) = (counts.as_ptr(), [0, 1].map(|axis| counts.strides()[axis]));
    // A position is a whole number over the duration. Adding a half to that number changes no
    // pixel, and keeps rounding from moving a photon that is exactly on a pixel's edge.
    let (scale, origin) = (width / duration as f64, 0.5 / duration as f64 - shift);
    let (mut counts, mut total, mut overflowed) = (counts.view_mut(), backlog.total, false);
    for &Photon { time, delay } in photons {
        let position = time as f64 * scale + origin;
        if time as u64 >= duration || !(0.0..width).contains(&position) {
            tally.dropped.outside_lines += 1;
        } else if delay as usize >= bins {
            tally.dropped.beyond_last_bin += 1;
        } else {
            let column = sweep.column(position);
            let offset = delay as isize * strides[0] + column as isize * strides[1];
            memory::prefetch(first.wrapping_offset(offset).cast());
            let oldest = std::mem::replace(&mut backlog.places[total % LAG], [delay, column]);
            if total >= LAG {
                overflowed |= raise(&mut counts, oldest);
            }
            total += 1;
        }
    }
    backlog.total = total;
    tally.overflowed |= overflowed;
}

/// Adds a photon, and says whether the count overflowed.
#[inline(always)]
fn raise<E: Count>(counts: &mut ArrayViewMut2<E>, index: [u32; 2]) -> bool {
    let count = &mut counts[index.map(|index| index as usize)];
    let (sum, wrapped) = count.add(1.into());
    *count = sum;
    wrapped
}
