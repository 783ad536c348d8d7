//! The CPU back end, a block at a time.

use fearless_simd::{Level, Simd, SimdBase, dispatch};
use lumex_base::{Elements, Monitor, Real, Result, logarithm};
use rayon::prelude::*;

use super::{BLOCK, Correction};

const TASK: usize = 64 * BLOCK;

pub(super) fn apply<T: Real>(
    plan: &Correction<T>,
    counts: Elements,
    integrals: &mut [T],
    monitor: &Monitor,
) -> Result<usize> {
    let task = |(task, part): (usize, &mut [T])| {
        let clamped =
            dispatch!(Level::new(), simd => convert(simd, plan, counts, task * TASK, part));
        monitor.advance(part.len()).map(|()| clamped)
    };
    integrals.par_chunks_mut(TASK).enumerate().map(task).sum()
}

/// Converts the counts from `first` on.
#[inline(always)]
fn convert<S: Simd, T: Real>(
    simd: S,
    plan: &Correction<T>,
    counts: Elements,
    first: usize,
    integrals: &mut [T],
) -> usize {
    let (mut block, mut done, mut clamped) = ([T::one(); BLOCK], 0, 0_u32);
    let (lanes, zero) = (T::Vector::<S>::LEN, T::Vector::<S>::splat(simd, T::zero()));
    while done < integrals.len() {
        let (at, pixel) = (first + done, (first + done) % plan.dark.len());
        let length = BLOCK
            .min(integrals.len() - done)
            .min(plan.dark.len() - pixel);
        counts
            .slice(at..at + length)
            .read_into(&mut block[..length]);
        let fields = plan.dark[pixel..].iter().zip(&plan.span[pixel..]);
        for (value, (&dark, &span)) in block[..length].iter_mut().zip(fields) {
            let share = (*value - dark) / span;
            let is_valid = (share >= plan.floor) & (share < T::infinity());
            *value = if is_valid { share } else { plan.floor };
            clamped += u32::from(!is_valid);
        }
        for values in block[..length.next_multiple_of(lanes)].chunks_exact_mut(lanes) {
            let shares = T::Vector::<S>::from_slice(simd, values);
            (zero - logarithm::<T, S>(simd, shares)).store_slice(values);
        }
        integrals[done..done + length].copy_from_slice(&block[..length]);
        done += length;
    }
    clamped as usize
}
