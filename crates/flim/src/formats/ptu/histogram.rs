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
/// The records decoded before their photons are counted. Nearly every count misses the cache, and
/// only in a loop of their own do many of those misses overlap.
const BATCH: usize = 512;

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
    overflowed: bool,
}

impl Image<'_> {
    /// Adds the photons to `planes` (bin, column, row). `None` if a count overflowed.
    pub fn fill<R: Record, E: Count>(
        &self,
        windows: &mut [Window],
        mut planes: ArrayViewMut3<E>,
    ) -> Result<Option<Dropped>> {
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
        let mut total = Dropped::default();
        for (_, tally) in &workers {
            total.outside_lines += tally.dropped.outside_lines;
            total.beyond_last_bin += tally.dropped.beyond_last_bin;
        }
        Ok((!workers.iter().any(|worker| worker.1.overflowed)).then_some(total))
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
        let (bins, width) = (counts.nrows(), self.scan.columns as f64);
        let duration = line.duration as f64;
        let is_backward = self.scan.bidirectional && row % 2 == 1;
        let shift = if is_backward {
            self.scan.line_shift
        } else {
            0.0
        };
        if is_backward {
            counts.invert_axis(Axis(1));
        }
        // A position is a whole number over the duration. Adding a half to that number changes no
        // pixel, and keeps rounding from moving a photon that is exactly on a pixel's edge.
        let (scale, origin) = (width / duration, 0.5 / duration - shift);

        let mut last_overflow = -((line.start % R::WRAP) as i64);
        let mut photons = [(0_i64, 0_u32); BATCH];
        let mut hits = [(0_u32, 0_u32); BATCH];
        window.each(line.records.clone(), needed, |records| {
            for batch in records.chunks(BATCH) {
                let mut found = 0;
                for &record in batch {
                    last_overflow += i64::from(R::overflows(record)) * R::WRAP as i64;
                    let time = last_overflow + R::sync(record) as i64;
                    photons[found % BATCH] = (time, R::delay(record));
                    found += usize::from(R::channel(record) == self.channel);
                }
                let mut kept = 0;
                for &(time, delay) in &photons[..found] {
                    let position = time as f64 * scale + origin;
                    if time as u64 >= line.duration || !(0.0..width).contains(&position) {
                        tally.dropped.outside_lines += 1;
                    } else if delay as usize >= bins {
                        tally.dropped.beyond_last_bin += 1;
                    } else {
                        hits[kept % BATCH] = (delay, self.sweep.column(position));
                        kept += 1;
                    }
                }
                tally.overflowed |= count_hits(&hits[..kept], counts.view_mut());
            }
            Ok(())
        })
    }
}

/// Whether a count overflowed.
fn count_hits<E: Count>(hits: &[(u32, u32)], mut counts: ArrayViewMut2<E>) -> bool {
    let mut overflowed = false;
    for &(bin, column) in hits {
        let count = &mut counts[[bin as usize, column as usize]];
        let (sum, wrapped) = count.add(1.into());
        *count = sum;
        overflowed |= wrapped;
    }
    overflowed
}
