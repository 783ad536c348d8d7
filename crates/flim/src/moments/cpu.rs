//! The CPU back end: a block of pixels at a time, through several bins at once.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Element, Monitor, Real, Result, for_class, memory};
use rayon::prelude::*;

use super::{Means, Moments};
use crate::decays::Cube;

/// The pixels whose three sums stay in the first cache.
const BLOCK: usize = 2048;
/// The bins added between a load and a store of those sums.
const GROUP: usize = 4;
/// The bins that are summed apart, so that rounding stays small in a long decay.
const STRETCH: usize = 256;
/// The pixels between two hints to the prefetcher.
const STRIP: usize = 32;

/// `Σ y` and the two weighted sums.
#[repr(align(64))]
struct Sums<T>([[T; BLOCK]; 3]);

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
            let Sums(sums) = &for_class!(cube.class(), E => {
                let counts = &cube.elements.values::<E>()[block * BLOCK..];
                sum_block(counts, [photons.len(), pixels], weights, T::from_double(plan.last_share))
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
fn sum_block<E: Element, T: Real>(
    counts: &[E],
    [length, stride]: [usize; 2],
    weights: &[[T; 2]],
    last_share: T,
) -> Sums<T> {
    let whole_bins = weights.len() - usize::from(last_share != T::one());
    let (grouped, in_strips) = (whole_bins / GROUP * GROUP, length / STRIP * STRIP);
    let (mut sums, mut parts) = (Sums([[T::zero(); BLOCK]; 3]), Sums([[T::zero(); BLOCK]; 3]));
    for first in (0..weights.len()).step_by(STRETCH) {
        let (counts, end) = (
            &counts[first * stride..],
            weights.len().min(first + STRETCH),
        );
        let groups = weights[first..grouped.clamp(first, end)].as_chunks().0;
        dispatch!(Level::new(), simd => add_groups(simd, counts, [in_strips, stride], groups, &mut parts));
        // What whole groups and strips leave over.
        for (bin, weights) in (first..end).zip(&weights[first..]) {
            let share = if bin < whole_bins {
                T::one()
            } else {
                last_share
            };
            let [totals, firsts, seconds] = &mut parts.0;
            for pixel in if bin < grouped { in_strips } else { 0 }..length {
                let count =
                    share * T::from_double(counts[(bin - first) * stride + pixel].to_double());
                totals[pixel] += count;
                firsts[pixel] += count * weights[0];
                seconds[pixel] += count * weights[1];
            }
        }
        for (sums, parts) in sums.0.iter_mut().zip(&mut parts.0) {
            let pairs = sums.iter_mut().zip(&mut parts[..length]);
            pairs.for_each(|(sum, part)| *sum += std::mem::replace(part, T::zero()));
        }
    }
    sums
}

#[inline(always)]
fn add_groups<S: Simd, E: Element, T: Real>(
    simd: S,
    counts: &[E],
    [length, stride]: [usize; 2],
    groups: &[[[T; 2]; GROUP]],
    Sums([totals, firsts, seconds]): &mut Sums<T>,
) {
    let lanes = T::Vector::<S>::LEN;
    for (group, &weights) in groups.iter().enumerate() {
        let runs: [_; GROUP] =
            std::array::from_fn(|bin| &counts[(group * GROUP + bin) * stride..][..length]);
        for strip in (0..length).step_by(STRIP) {
            for run in runs {
                memory::prefetch(run.as_ptr().wrapping_add(GROUP * stride + strip).cast());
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
}
