//! Voxel-driven back-projection on the CPU.
//!
//! Views come in batches, stored with v fastest. A thread takes a tile of the volume and sums a
//! whole batch for it in cache, with a line of voxels along y in the lanes of its vectors. Batches
//! and tiles follow from the sizes alone, so no bit depends on the number of threads.

mod any;
mod footprint;
mod integers;
mod sheets;
mod shifts;
#[cfg(test)]
mod tests;
mod tile;
mod upright;

use fearless_simd::Level;
use lumex_base::{Elements, Monitor, Real, Result, memory, threads};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use self::sheets::Sheets;
use self::shifts::{Field, Shifts};
use self::tile::{Sums, Tiling};
use crate::motion::Motion;
use crate::scan::Scan;

/// Writes some rows of a view, given its number and their first, into an array `[u, v]` whose v is
/// contiguous. Each thread has one of its own.
pub type Filler<'a, T> = Box<dyn FnMut(usize, usize, ArrayViewMut2<T>) -> Result<()> + Send + 'a>;

/// Overwrites `volume` with the plain sum over views.
pub fn run<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let projector = Projector {
        scan,
        is_weighted: false,
        motion: None,
        level: Level::new(),
    };
    projector.run(&|| transposer(scan, projections), volume, monitor)
}

fn transposer<'a, T: Real>(scan: &Scan, projections: Elements<'a>) -> Result<Filler<'a, T>> {
    const ROWS: usize = 16;
    let [width, height, _] = scan.panel.size;
    // Rows a power of two apart would evict each other.
    let pitch = width + ROWS;
    let mut rows = memory::zeroed::<T>(ROWS * pitch)?;
    Ok(Box::new(move |view, first_row, mut band| {
        let mut start = (view * height + first_row) * width;
        for mut part in band.axis_chunks_iter_mut(Axis(1), ROWS) {
            for row in rows.chunks_exact_mut(pitch).take(part.ncols()) {
                (projections.slice(start..start + width)).read_into(&mut row[..width]);
                start += width;
            }
            let read = ArrayView2::from_shape((ROWS, pitch), &rows).expect("made to this size");
            for (mut to, from) in part.rows_mut().into_iter().zip(read.columns()) {
                to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
            }
        }
        Ok(())
    }))
}

pub struct Projector<'a> {
    pub scan: &'a Scan,
    /// Whether samples are divided by `w²`.
    pub is_weighted: bool,
    pub motion: Option<&'a Motion<'a>>,
    pub level: Level,
}

impl Projector<'_> {
    /// Overwrites `volume` with the sum over the views that the fillers write.
    pub fn run<'f, T: Real>(
        &self,
        filler: &dyn Fn() -> Result<Filler<'f, T>>,
        volume: &mut [T],
        monitor: &Monitor,
    ) -> Result<()> {
        let mut sheets = Sheets::new(&self.scan.panel)?;
        let tiling = Tiling::new(&self.scan.volume, self.motion.is_some());
        let threads = 0..rayon::current_num_threads();
        let mut fillers: Vec<_> = threads.clone().map(|_| filler()).collect::<Result<_>>()?;
        let worker = |_| {
            Ok((
                Sums::new(&tiling, self.level)?,
                Shifts::new(&tiling, self.motion)?,
            ))
        };
        let mut workers: Vec<_> = threads.map(worker).collect::<Result<_>>()?;

        for (batch, views) in self.batches(sheets.capacity()).iter().enumerate() {
            sheets.fill(views, &mut fillers, monitor)?;
            let field = |motion| Field::new(motion, views[0], &self.scan.volume);
            let field = self.motion.map(field).transpose()?;
            let matrices: Vec<_> = views.iter().map(|&v| self.scan.index_matrix(v)).collect();
            threads::share(
                tiling.split(volume),
                &mut workers,
                |(sums, shifts), tile| {
                    sums.clear(&tile);
                    if let Some(field) = &field {
                        shifts.find(field, &tile);
                    }
                    let sampler =
                        |(slot, matrix)| sheets.sampler(slot, tile.local(matrix), self.is_weighted);
                    let samplers: Vec<_> = matrices.iter().enumerate().map(sampler).collect();
                    for (slot, &view) in views.iter().enumerate() {
                        let moved = self.motion.map(|motion| shifts.at(motion.blend(view).1));
                        sums.add(&samplers[slot], moved, samplers.get(slot + 1));
                    }
                    let updates = tile.count() * views.len();
                    sums.deliver(tile, batch == 0);
                    monitor.advance(updates)
                },
            )?;
        }
        Ok(())
    }

    /// The views of a batch lie between the same two frames, which each tile then samples once.
    fn batches(&self, capacity: usize) -> Vec<Vec<usize>> {
        let frame = |view: &usize| self.motion.map_or(0, |motion| motion.blend(*view).0[0]);
        let mut views: Vec<_> = (0..self.scan.views.len()).collect();
        views.sort_by_key(frame);
        (views.chunk_by(|a, b| frame(a) == frame(b)))
            .flat_map(|run| run.chunks(run.len().div_ceil(run.len().div_ceil(capacity))))
            .map(<[usize]>::to_vec)
            .collect()
    }
}
