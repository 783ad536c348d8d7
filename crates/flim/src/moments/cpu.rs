//! The CPU back end: a block of pixels at a time, through several bins at once.

use fearless_simd::{Level, dispatch};
use lumex_base::{Element, Monitor, Real, Result, for_class, memory};
use rayon::prelude::*;

use super::{Means, Moments};
use crate::decays::Cube;

/// The pixels whose three sums stay in the first cache.
const BLOCK: usize = 2048;
/// The bins added between a load and a store of those sums.
const GROUP: usize = 4;
/// The pixels between two hints to the prefetcher.
const STRIP: usize = 32;

pub fn run<T: Real>(
    plan: &Moments,
    cube: Cube,
    means: &mut Means<T>,
    monitor: &Monitor,
) -> Result<()> {
    let pixels = cube.shape.pixels();
    let least = T::from_double(plan.least_photons);
    let mut seconds = means
        .second
        .as_deref_mut()
        .map(|planes| planes.chunks_mut(pixels));
    let weights = plan.weights_as::<T>()?;
    for (weights, first) in weights
        .chunks(plan.bins)
        .zip(means.first.chunks_mut(pixels))
    {
        let mut second =
            (seconds.as_mut().and_then(Iterator::next)).map(|plane| plane.chunks_mut(BLOCK));
        let blocks: Vec<_> = (first.chunks_mut(BLOCK).zip(means.photons.chunks_mut(BLOCK)))
            .map(|(first, photons)| (first, second.as_mut().and_then(Iterator::next), photons))
            .collect();
        let blocks = blocks.into_par_iter().enumerate();
        blocks.try_for_each(|(block, (first, second, photons))| {
            let mut sums = [[T::zero(); BLOCK]; 3];
            for_class!(cube.class(), E => {
                let counts = &cube.elements.values::<E>()[block * BLOCK..];
                dispatch!(Level::new(), _simd => add_bins(counts, [photons.len(), pixels], weights, &mut sums));
            });
            photons.copy_from_slice(&sums[0][..photons.len()]);
            for (means, sums) in [Some(first), second].into_iter().flatten().zip(&sums[1..]) {
                for ((mean, &sum), &total) in means.iter_mut().zip(sums).zip(&*photons) {
                    let is_valid = total > T::zero() && total >= least;
                    *mean = if is_valid { sum / total } else { T::nan() };
                }
            }
            monitor.advance(photons.len())
        })?;
    }
    Ok(())
}

/// Sums `length` pixels of planes that are `stride` apart.
#[inline(always)]
fn add_bins<E: Element, T: Real>(
    counts: &[E],
    [length, stride]: [usize; 2],
    weights: &[[T; 2]],
    sums: &mut [[T; BLOCK]; 3],
) {
    let (groups, last_bins) = weights.as_chunks::<GROUP>();
    let whole = length / STRIP * STRIP;
    for (index, weights) in groups.iter().enumerate() {
        let counts = &counts[index * GROUP * stride..];
        for start in (0..whole).step_by(STRIP) {
            for bin in GROUP..2 * GROUP {
                memory::prefetch(counts.as_ptr().wrapping_add(bin * stride + start).cast());
            }
            add_group::<_, _, STRIP, GROUP>(counts, start, stride, weights, sums);
        }
        for pixel in whole..length {
            add_group::<_, _, 1, GROUP>(counts, pixel, stride, weights, sums);
        }
    }
    for (index, weights) in last_bins.iter().enumerate() {
        let counts = &counts[(groups.len() * GROUP + index) * stride..];
        for pixel in 0..length {
            add_group::<_, _, 1, 1>(counts, pixel, stride, &[*weights], sums);
        }
    }
}

#[inline(always)]
fn add_group<E: Element, T: Real, const PIXELS: usize, const BINS: usize>(
    counts: &[E],
    start: usize,
    stride: usize,
    weights: &[[T; 2]; BINS],
    sums: &mut [[T; BLOCK]; 3],
) {
    let mut runs = [&counts[..PIXELS]; BINS];
    for (bin, run) in runs.iter_mut().enumerate() {
        *run = &counts[bin * stride + start..][..PIXELS];
    }
    let [totals, firsts, seconds] = sums;
    let totals = &mut totals[start..][..PIXELS];
    let firsts = &mut firsts[start..][..PIXELS];
    let seconds = &mut seconds[start..][..PIXELS];
    for pixel in 0..PIXELS {
        // Summing the group apart also shortens the chain of roundings.
        let mut group = [T::neg_zero(); 3];
        for (run, weights) in runs.iter().zip(weights) {
            let count = T::from_double(run[pixel].to_double());
            group[0] += count;
            group[1] += count * weights[0];
            group[2] += count * weights[1];
        }
        totals[pixel] += group[0];
        firsts[pixel] += group[1];
        seconds[pixel] += group[2];
    }
}
