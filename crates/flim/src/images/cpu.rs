//! The CPU back end, whose tallies are in scan order.

use lumex_base::{Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::{Images, Imaging};
use crate::binning::sum_plane;
use crate::decays::Shape;
use crate::pointwise::apparent_lifetimes;

/// The sum of each line's decays, as rows x bins.
pub fn sum_lines(counts: &[u32], shape: Shape) -> Result<Vec<f64>> {
    let mut by_line = memory::zeroed::<u64>(shape.rows * shape.bins)?;
    let lines = counts.par_chunks(shape.columns * shape.bins);
    lines
        .zip(by_line.par_chunks_mut(shape.bins))
        .for_each(|(line, sums)| {
            for decay in line.chunks(shape.bins) {
                sums.iter_mut()
                    .zip(decay)
                    .for_each(|(sum, &count)| *sum += u64::from(count));
            }
        });
    let mut sums = memory::zeroed(by_line.len())?;
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = by_line[index % shape.rows * shape.bins + index / shape.rows] as f64;
    }
    Ok(sums)
}

/// Each pixel's photons, and the two parts of its phasor times those.
pub struct Sums<'a, T> {
    plan: &'a Imaging,
    pixels: Vec<[T; 3]>,
}

impl<'a, T: Real> Sums<'a, T> {
    pub fn new(plan: &'a Imaging) -> Result<Self> {
        let pixels = memory::zeroed(plan.scan.shape.pixels())?;
        Ok(Self { plan, pixels })
    }

    pub fn add(
        &mut self,
        first_row: usize,
        counts: &[u32],
        turns: &[[T; 2]],
        monitor: &Monitor,
    ) -> Result<()> {
        let (shape, basis) = (self.plan.scan.shape, self.plan.basis::<T>());
        let columns = self.pixels.par_chunks_mut(shape.rows).enumerate();
        columns.try_for_each(|(column, sums)| {
            for (row, (sums, &[cos, sin])) in sums[first_row..].iter_mut().zip(turns).enumerate() {
                let decay = &counts[(row * shape.columns + column) * shape.bins..];
                let [mut total, mut real, mut imaginary] = [T::zero(); 3];
                for (&count, weights) in decay.iter().zip(&basis) {
                    let count = T::from_double(count.into());
                    total += count;
                    real += count * weights[0];
                    imaginary += count * weights[1];
                }
                *sums = [
                    total,
                    real * cos - imaginary * sin,
                    real * sin + imaginary * cos,
                ];
            }
            monitor.check()
        })
    }

    pub fn finish(&self, images: &mut Images<T>, monitor: &Monitor) -> Result<()> {
        let plan = self.plan;
        let (binned, lifetimes) = images.binned.split_at_mut(3);
        binned
            .par_iter_mut()
            .enumerate()
            .try_for_each(|(part, plane)| {
                let pick = |sums: [T; 3]| sums[part];
                sum_plane(
                    plan.window,
                    &self.pixels,
                    plan.scan.shape.rows,
                    pick,
                    plane,
                    monitor,
                )
            })?;
        let ([photons, g, s], [phase, modulation]) = (binned, lifetimes) else {
            unreachable!("there are five");
        };
        let [least, omega] = [plan.least_photons, plan.omega()].map(T::from_double);
        let pixels = (
            &self.pixels,
            &mut *images.intensity,
            &**photons,
            &mut **g,
            &mut **s,
        );
        let pixels = pixels
            .into_par_iter()
            .zip((&mut **phase, &mut **modulation));
        pixels.with_min_len(4096).for_each(
            |((sums, intensity, &photons, g, s), (phase, modulation))| {
                *intensity = sums[0];
                let divisor = if photons > T::zero() && photons >= least {
                    photons
                } else {
                    T::nan()
                };
                (*g, *s) = (*g / divisor, *s / divisor);
                [*phase, *modulation] = apparent_lifetimes(*g, *s, omega);
            },
        );
        Ok(())
    }
}
