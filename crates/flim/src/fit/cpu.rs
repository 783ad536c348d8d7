//! The CPU back end: one pixel to a vector lane, which takes the next as soon as it is done.

use lumex_base::{FlushToZero, Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::evaluate::Evaluator;
use super::problem::{Problem, Status};
use super::search::{Local, Outcome, Search, free_parameters, resolution};
use crate::decays::Cube;

/// A task converts about this many counts, of at most so many pixels.
const TILE_COUNTS: usize = 1 << 16;
const TILE_PIXELS: usize = 256;
/// Keeps a pixel's bins from meeting in one cache set.
const PADDING: usize = 16;

/// Fits each pixel in `T`, and keeps what `summarise` makes of it.
pub fn fit<T: Real, R: Send>(
    problem: &Problem,
    cube: Cube,
    mask: Option<&[bool]>,
    results: &mut [R],
    summarise: impl Fn(Outcome) -> R + Sync,
    monitor: &Monitor,
) -> Result<()> {
    let evaluator = Evaluator::<T>::new(problem);
    let share = results.len().div_ceil(4 * rayon::current_num_threads());
    let length = (TILE_COUNTS / problem.used_bins)
        .min(TILE_PIXELS)
        .min(share)
        .max(2 * evaluator.lanes());
    let tasks = results.par_chunks_mut(length).enumerate();
    let new_tile = || Tile::new(problem, &evaluator, length);
    tasks.try_for_each_init(new_tile, |tile, (task, results)| {
        let tile = tile.as_mut().map_err(|error| error.clone())?;
        let pixels = task * length..task * length + results.len();
        let mask = mask.map(|mask| &mask[pixels.clone()]);
        let sums = tile.load(cube, pixels);
        tile.fit(
            &sums,
            mask,
            &mut |pixel, outcome| results[pixel] = summarise(outcome),
            monitor,
        )?;
        monitor.advance(sums.len())
    })
}

struct Tile<'a, T> {
    problem: &'a Problem<'a>,
    evaluator: &'a Evaluator<'a, T>,
    /// A padded row of pixels for each used bin.
    counts: Vec<T>,
    /// The same for the pixels being fitted.
    lanes: Vec<T>,
}

impl<'a, T: Real> Tile<'a, T> {
    fn new(problem: &'a Problem, evaluator: &'a Evaluator<T>, length: usize) -> Result<Self> {
        Ok(Self {
            problem,
            evaluator,
            counts: memory::zeroed((length + PADDING) * problem.used_bins)?,
            lanes: memory::zeroed(evaluator.lanes() * problem.used_bins)?,
        })
    }

    /// Converts some pixels, and returns each one's photons, its two probes and its least count.
    fn load(&mut self, cube: Cube, pixels: std::ops::Range<usize>) -> Vec<[f64; 4]> {
        let stride = self.counts.len() / self.problem.used_bins;
        let [mut photons, mut moment, mut late, mut least] = [[T::zero(); TILE_PIXELS]; 4];
        let bins = self.problem.bins().zip(&self.problem.probes);
        for (row, (bin, probe)) in self.counts.chunks_mut(stride).zip(bins) {
            let (row, probe) = (
                &mut row[..pixels.len().min(TILE_PIXELS)],
                probe.map(T::from_double),
            );
            cube.run(bin, pixels.clone()).read_into(row);
            for (pixel, &count) in row.iter().enumerate() {
                photons[pixel] += count;
                moment[pixel] += count * probe[0];
                late[pixel] += count * probe[1];
                least[pixel] = if count < least[pixel] {
                    count
                } else {
                    least[pixel]
                };
            }
        }
        let sums =
            |pixel: usize| [&photons, &moment, &late, &least].map(|sums| sums[pixel].to_double());
        (0..pixels.len()).map(sums).collect()
    }

    fn fit(
        &mut self,
        sums: &[[f64; 4]],
        mask: Option<&[bool]>,
        finish: &mut dyn FnMut(usize, Outcome),
        monitor: &Monitor,
    ) -> Result<()> {
        let _flush = FlushToZero::enable();
        let (problem, width) = (self.problem, self.evaluator.lanes());
        let (start, free) = (problem.start(), free_parameters(problem));
        let stride = self.counts.len() / problem.used_bins;

        let mut waiting = Vec::with_capacity(sums.len());
        for (pixel, &[photons, _, _, least]) in sums.iter().enumerate() {
            let status = if mask.is_some_and(|mask| !mask[pixel]) {
                Status::Masked
            } else if least < 0.0 || !photons.is_finite() {
                Status::BadCounts
            } else if photons <= 0.0 || photons < problem.unknowns.least_photons {
                Status::TooFewPhotons
            } else {
                waiting.push(pixel);
                continue;
            };
            finish(
                pixel,
                Outcome {
                    status,
                    photons,
                    search: None,
                },
            );
        }

        let mut pixels = vec![None; width];
        let (mut searches, mut locals) = (
            vec![Search::default(); width],
            vec![Local::default(); width],
        );
        loop {
            for lane in 0..width {
                if pixels[lane].is_none()
                    && let Some(pixel) = waiting.pop()
                {
                    let rows = self
                        .lanes
                        .chunks_exact_mut(width)
                        .zip(self.counts.chunks_exact(stride));
                    rows.for_each(|(lanes, row)| lanes[lane] = row[pixel]);
                    let [photons, moment, late, _] = sums[pixel];
                    let first = start.parameters(problem, [photons, moment, late]);
                    searches[lane] = Search::new(problem, free, first, photons, resolution::<T>());
                    searches[lane].least_background = start.least_background(late);
                    pixels[lane] = Some(pixel);
                }
            }
            if pixels.iter().all(Option::is_none) {
                return Ok(());
            }
            self.evaluator.run(&self.lanes, &searches, &mut locals);
            for ((slot, search), local) in pixels.iter_mut().zip(&mut searches).zip(&locals) {
                if let Some(pixel) = *slot
                    && let Some(status) = search.advance(local)
                {
                    finish(
                        pixel,
                        Outcome {
                            status,
                            photons: search.photons,
                            search: Some(search),
                        },
                    );
                    *slot = None;
                }
            }
            monitor.check()?;
        }
    }
}
