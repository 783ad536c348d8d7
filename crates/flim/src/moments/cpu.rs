//! The CPU back end: a block of pixels at a time, through several bins at once.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Element, Monitor, Real, Result, for_class, memory, threads};

use super::{Means, Moments};
use crate::decays::Cube;

/// The most pixels of one task. Long runs of each plane keep memory at its fastest.
const BLOCK: usize = 8192;
/// The bins added between a load and a store of the sums.
const GROUP: usize = 8;
/// The bins that are summed apart, so that rounding stays small in a long decay.
const STRETCH: usize = 256;
/// The pixels between two hints to the prefetcher, and how far ahead those point.
const STRIP: usize = 32;
const AHEAD: usize = 256;

pub fn run<T: Real>(
    plan: &Moments,
    cube: Cube,
    means: &mut Means<T>,
    monitor: &Monitor,
) -> Result<()> {
    let (pixels, threads) = (cube.shape.pixels(), rayon::current_num_threads());
    let block = (pixels / threads)
        .clamp(BLOCK / 8, BLOCK)
        .min(pixels)
        .next_multiple_of(STRIP);
    // A block's three partial sums, and room for a second mean that is not wanted.
    let workers = (0..threads.min(pixels.div_ceil(block))).map(|_| memory::zeroed::<T>(4 * block));
    let mut workers = workers.collect::<Result<Vec<_>>>()?;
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
            (seconds.as_mut().and_then(Iterator::next)).map(|plane| plane.chunks_mut(block));
        let blocks = (means.photons.chunks_mut(block).zip(first.chunks_mut(block)))
            .map(|(photons, first)| (photons, first, second.as_mut().and_then(Iterator::next)));
        threads::share(
            blocks.enumerate(),
            &mut workers,
            |scratch, (index, (photons, first, second))| {
                let length = photons.len();
                let mut scratch = scratch.chunks_mut(block).map(|part| &mut part[..length]);
                let [a, b, c, unwanted] =
                    std::array::from_fn(|_| scratch.next().expect("there are four"));
                let sums = [photons, first, second.unwrap_or(unwanted)];
                for_class!(cube.class(), E => {
                    let counts = &cube.elements.values::<E>()[index * block..];
                    dispatch!(Level::new(), simd => weigh(simd, plan, counts, pixels, weights, [a, b, c], sums));
                });
                monitor.advance(length)
            },
        )?;
    }
    Ok(())
}

/// Fills `sums` with the photons and two means of some pixels, in planes that are `stride` apart.
/// `parts` is zeros, before and after.
#[inline(always)]
fn weigh<S: Simd, E: Element, T: Real>(
    simd: S,
    plan: &Moments,
    counts: &[E],
    stride: usize,
    weights: &[[T; 2]],
    mut parts: [&mut [T]; 3],
    mut sums: [&mut [T]; 3],
) {
    let (length, whole_bins) = (
        sums[0].len(),
        plan.bins - usize::from(plan.last_share != 1.0),
    );
    let (grouped, in_strips) = (whole_bins / GROUP * GROUP, length / STRIP * STRIP);
    for first in (0..plan.bins).step_by(STRETCH) {
        let end = plan.bins.min(first + STRETCH);
        for (group, weights) in weights[first..grouped.clamp(first, end)]
            .as_chunks()
            .0
            .iter()
            .enumerate()
        {
            add_group(
                simd,
                &counts[(first + group * GROUP) * stride..],
                [in_strips, stride],
                *weights,
                &mut parts,
            );
        }
        // What whole groups and strips leave over.
        for (bin, weights) in (first..end).zip(&weights[first..]) {
            let share = T::from_double(if bin < whole_bins {
                1.0
            } else {
                plan.last_share
            });
            let [totals, firsts, seconds] = &mut parts;
            for pixel in if bin < grouped { in_strips } else { 0 }..length {
                let count = share * T::from_double(counts[bin * stride + pixel].to_double());
                totals[pixel] += count;
                firsts[pixel] += count * weights[0];
                seconds[pixel] += count * weights[1];
            }
        }
        for (sums, parts) in sums.iter_mut().zip(&mut parts) {
            for (sum, part) in sums.iter_mut().zip(&mut **parts) {
                *sum = if first == 0 { *part } else { *sum + *part };
                *part = T::zero();
            }
        }
    }
    let ([totals, means @ ..], least) = (sums, T::from_double(plan.least_photons));
    for means in means {
        for (mean, &total) in means.iter_mut().zip(&*totals) {
            *mean /= if (total > T::zero()) & (total >= least) {
                total
            } else {
                T::nan()
            };
        }
    }
}

#[inline(always)]
fn add_group<S: Simd, E: Element, T: Real>(
    simd: S,
    counts: &[E],
    [length, stride]: [usize; 2],
    weights: [[T; 2]; GROUP],
    [totals, firsts, seconds]: &mut [&mut [T]; 3],
) {
    let lanes = T::Vector::<S>::LEN;
    let runs: [_; GROUP] = std::array::from_fn(|bin| &counts[bin * stride..][..length]);
    for strip in (0..length).step_by(STRIP) {
        // Past the end of the block come the next group's planes.
        let ahead = strip
            + AHEAD
            + if strip + AHEAD < length {
                0
            } else {
                GROUP * stride - length
            };
        for run in runs {
            memory::prefetch(run.as_ptr().wrapping_add(ahead).cast());
        }
        for part in 0..STRIP / lanes {
            let pixels = strip + part * lanes..strip + (part + 1) * lanes;
            let mut total = T::Vector::<S>::from_slice(simd, &totals[pixels.clone()]);
            let mut first = T::Vector::<S>::from_slice(simd, &firsts[pixels.clone()]);
            let mut second = T::Vector::<S>::from_slice(simd, &seconds[pixels.clone()]);
            for (run, weights) in runs.iter().zip(weights) {
                let run = &run[pixels.clone()];
                let count =
                    T::Vector::<S>::from_fn(simd, |lane| T::from_double(run[lane].to_double()));
                total += count;
                first = count.mul_add(weights[0], first);
                second = count.mul_add(weights[1], second);
            }
            total.store_slice(&mut totals[pixels.clone()]);
            first.store_slice(&mut firsts[pixels.clone()]);
            second.store_slice(&mut seconds[pixels]);
        }
    }
}
