//! The Joseph pair on the CPU, with one pass for each main axis that some ray has.
//!
//! A pass holds the volume as a stack of slices across that axis, and cuts the views into
//! pieces, 16 columns wide. To project, a thread takes one piece through every slice. To
//! back-project, it takes every piece through a few slices. Either way one thread makes each sum,
//! in an order that the number of threads does not change, and both take their weights from the
//! same code: [`sheets`] where a column's rays share a path, else [`singly`].

mod crossing;
mod layout;
mod paths;
mod pieces;
mod row;
mod sheets;
mod singly;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use lumex_base::threads::{lock, share};
use lumex_base::{Elements, Monitor, Real, Result};
use rayon::prelude::*;

use crate::scan::Scan;
use layout::Layout;
use paths::Traced;
use pieces::Piece;
pub use pieces::is_tall;
use sheets::Sheet;
use stack::{Storage, clear};

/// The columns of a piece: one to each lane of the widest vector.
const WIDTH: usize = lumex_base::MOST_LANES;
/// The most slices that rays cross together, so that what they touch stays in the cache.
const SLAB_SLICES: usize = 16;
/// Bounds on the pieces that the adjoint holds traced at one time.
const BATCH_ROWS: usize = 1 << 15;
const BATCH_PIECES: usize = 1 << 11;

pub fn project<T: Real>(
    scan: &Scan,
    volume: Elements,
    projections: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    Passes::new(scan, Level::new(), monitor).project(volume, projections)
}

pub fn backproject<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    Passes::new(scan, Level::new(), monitor).backproject(projections, volume)
}

struct Passes<'a> {
    scan: &'a Scan,
    level: Level,
    /// For each main axis.
    pieces: [Vec<Piece>; 3],
    finished_pieces: AtomicU64,
    monitor: &'a Monitor,
}

impl<'a> Passes<'a> {
    fn new(scan: &'a Scan, level: Level, monitor: &'a Monitor) -> Self {
        Self {
            scan,
            level,
            pieces: pieces::by_main_axis(scan),
            finished_pieces: AtomicU64::new(0),
            monitor,
        }
    }

    fn each(&self) -> impl Iterator<Item = (Layout, &[Piece])> {
        let needed = (0..3).filter(|&main| !self.pieces[main].is_empty());
        needed.map(|main| (Layout::new(&self.scan.volume, main), &self.pieces[main][..]))
    }

    fn finish(&self, pieces: usize) -> Result<()> {
        let total = self.pieces.iter().map(Vec::len).sum::<usize>() as u128;
        let updates = |done: u64| (self.scan.updates() as u128 * u128::from(done) / total) as usize;
        let before = self.finished_pieces.fetch_add(pieces as u64, Relaxed);
        (self.monitor).advance(updates(before + pieces as u64) - updates(before))
    }

    fn project<T: Real>(&self, volume: Elements, projections: &mut [T]) -> Result<()> {
        clear(projections);
        let views = projections.chunks_mut(self.scan.panel.slice_count());
        let views: Vec<_> = views.map(Mutex::new).collect();
        let mut storage = Storage::new(self.each().map(|pass| pass.0))?;
        for (layout, pieces) in self.each() {
            let mut stack = storage.stack(layout);
            stack.read(volume, self.monitor)?;
            let mut workers = for_each_thread(|| (Traced::default(), Sheet::new()));
            share(pieces.iter(), &mut workers, |(traced, sheet), piece| {
                dispatch!(self.level, simd => traced.trace(simd, self.scan, &layout, piece));
                for slices in lumex_base::pieces(traced.slices.clone(), SLAB_SLICES) {
                    let slab = stack.slab(slices);
                    match piece.shares_paths {
                        true => dispatch!(self.level, simd => sheet.project(simd, slab, traced)),
                        false => dispatch!(self.level, simd => singly::project(simd, slab, traced)),
                    }
                    self.monitor.check()?;
                }
                traced.store(piece, self.scan, &mut lock(&views[piece.view]));
                self.finish(1)
            })?;
        }
        Ok(())
    }

    fn backproject<T: Real>(&self, projections: Elements, volume: &mut [T]) -> Result<()> {
        clear(volume);
        let mut sheets = for_each_thread(Sheet::new);
        let mut batch = Vec::new();
        let mut storage = Storage::new(self.each().map(|pass| pass.0))?;
        for (layout, pieces) in self.each() {
            let mut stack = storage.stack(layout);
            let thickness = (layout.slices / (4 * sheets.len())).clamp(1, SLAB_SLICES);
            for pieces in pieces.chunks(BATCH_PIECES.min(BATCH_ROWS / pieces[0].rows.len())) {
                batch.resize_with(batch.len().max(pieces.len()), Traced::default);
                batch.par_iter_mut().zip(pieces).try_for_each(|(traced, piece)| {
                    dispatch!(self.level, simd => traced.trace(simd, self.scan, &layout, piece));
                    traced.load(piece, self.scan, projections);
                    self.monitor.check()
                })?;
                let (batch, slabs) = (&batch[..pieces.len()], stack.slabs_mut(thickness));
                share(slabs, &mut sheets, |sheet, ref mut slab| {
                    dispatch!(self.level, simd => singly::backproject(simd, batch, slab));
                    for traced in batch {
                        dispatch!(self.level, simd => sheet.backproject(simd, traced, slab));
                        self.monitor.check()?;
                    }
                    Ok(())
                })?;
                self.finish(pieces.len())?;
            }
            stack.add_to(volume, self.monitor)?;
        }
        Ok(())
    }
}

fn for_each_thread<W>(worker: impl Fn() -> W) -> Vec<W> {
    (0..rayon::current_num_threads())
        .map(|_| worker())
        .collect()
}
