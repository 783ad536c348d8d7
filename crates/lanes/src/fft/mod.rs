//! A forward FFT of as many lines as a vector has lanes.
//!
//! With one line to a lane no butterfly needs a shuffle. It works in place, by decimation in
//! frequency, and leaves its output scrambled: a gridder picks out only some of it anyway,
//! and a convolution undoes the order on its way back.

mod convolution;

use std::f64::consts::TAU;

use fearless_simd::{Simd, SimdBase};
use lumex_base::Real;
use num_complex::Complex;

pub use self::convolution::Convolution;
use crate::Pair;

/// In the order of use, each with its time for one value relative to the others. Odd ones come
/// last, so that strides are not powers of two. Larger ones are slower, for want of registers.
const RADICES: [(usize, f64); 4] = [(4, 1.0), (2, 0.65), (3, 1.05), (5, 1.45)];
/// A piece of this many bytes stays in the first cache for all its stages.
const CACHED_BYTES: usize = 24 << 10;

pub struct Fft<T> {
    pub length: usize,
    stages: Vec<Stage<T>>,
}

/// Splits each piece of `radix * stride` values into `radix` pieces.
struct Stage<T> {
    radix: usize,
    stride: usize,
    /// `radix − 1` for each butterfly.
    twiddles: Vec<Complex<T>>,
    /// `exp(2πi k / radix)`
    roots: [Complex<T>; 5],
}

fn radices(mut length: usize) -> impl Iterator<Item = (usize, f64)> {
    std::iter::from_fn(move || {
        let found = (RADICES.iter()).find(|(radix, _)| length.is_multiple_of(*radix))?;
        length /= found.0;
        Some(*found)
    })
}

/// The time that a line takes, in units of one value passing one stage.
pub fn work(length: usize) -> f64 {
    const COPYING: f64 = 4.0;
    length as f64 * (COPYING + radices(length).map(|(_, time)| time).sum::<f64>())
}

/// The quickest length that is not below `least`.
pub fn good_length(least: usize) -> usize {
    let multiples = |start: usize, factor: usize| {
        std::iter::successors(Some(start), move |n| Some(n * factor))
            .take_while(move |&n| n <= 2 * least)
    };
    multiples(1, 5)
        .flat_map(|n| multiples(n, 3))
        .map(|odd| odd * least.div_ceil(odd).next_power_of_two())
        .min_by(|&a, &b| work(a).total_cmp(&work(b)))
        .expect("1 is among the odd factors")
}

impl<T: Real> Fft<T> {
    /// `length` must have no prime factor above 5; [`good_length`] finds a quick one.
    pub fn new(length: usize) -> Self {
        let root = |step: usize, steps: usize| {
            let nearest = if 2 * step > steps {
                step as f64 - steps as f64
            } else {
                step as f64
            };
            let (sin, cos) = (TAU * (nearest / steps as f64)).sin_cos();
            Complex::new(T::from_double(cos), T::from_double(sin))
        };
        let mut stride = length;
        let stages = radices(length).map(|(radix, _)| {
            stride /= radix;
            let steps = (0..stride).flat_map(|j| (1..radix).map(move |k| j * k));
            Stage {
                radix,
                stride,
                twiddles: steps
                    .map(|step| root(step, radix * stride).conj())
                    .collect(),
                roots: std::array::from_fn(|k| root(k, radix)),
            }
        });
        let stages = stages.collect();
        assert_eq!(stride, 1);
        Self { length, stages }
    }

    /// Where the output of this frequency lies. Frequencies wrap around.
    pub fn slot(&self, mut frequency: usize) -> usize {
        let mut slot = 0;
        for stage in &self.stages {
            slot += frequency % stage.radix * stage.stride;
            frequency /= stage.radix;
        }
        slot
    }

    /// Transforms the first `length` values.
    #[inline(never)]
    pub fn run<S: Simd>(&self, simd: S, line: &mut [Pair<T, S>]) {
        run_stages(simd, &self.stages, &mut line[..self.length]);
    }
}

/// Depth first, until a piece fits the cache.
fn run_stages<T: Real, S: Simd>(simd: S, stages: &[Stage<T>], values: &mut [Pair<T, S>]) {
    let Some((stage, later)) = stages.split_first() else {
        return;
    };
    match stage.radix {
        2 => stage.run::<S, 2>(simd, values),
        3 => stage.run::<S, 3>(simd, values),
        4 => stage.run::<S, 4>(simd, values),
        _ => stage.run::<S, 5>(simd, values),
    }
    for part in values.chunks_mut(stage.cached_length::<S>()) {
        run_stages(simd, later, part);
    }
}

impl<T: Real> Stage<T> {
    /// How many values the later stages should take at a time: whole pieces, and at least one.
    fn cached_length<S: Simd>(&self) -> usize {
        (CACHED_BYTES / size_of::<Pair<T, S>>() / self.stride).max(1) * self.stride
    }

    #[inline(never)]
    fn run<S: Simd, const R: usize>(&self, simd: S, values: &mut [Pair<T, S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (stride, roots) = (self.stride, self.roots);
                if stride == 1 {
                    for piece in values.as_chunks_mut::<R>().0 {
                        *piece = butterfly(simd, *piece, &roots);
                    }
                    return;
                }
                for piece in values.chunks_exact_mut(R * stride) {
                    for (j, twiddles) in (0..stride).zip(self.twiddles.chunks_exact(R - 1)) {
                        let mut x = [Pair::zero(simd); R];
                        for (k, x) in x.iter_mut().enumerate() {
                            // SAFETY: j < stride and k < R.
                            *x = unsafe { *piece.get_unchecked(j + k * stride) };
                        }
                        for (k, mut y) in butterfly(simd, x, &roots).into_iter().enumerate() {
                            if k > 0 {
                                let Complex { re, im } = twiddles[k - 1];
                                y = y.times(SimdBase::splat(simd, re), SimdBase::splat(simd, im));
                            }
                            // SAFETY: as above.
                            unsafe { *piece.get_unchecked_mut(j + k * stride) = y };
                        }
                    }
                }
            },
        );
    }
}

/// The DFT of `R` values.
#[inline(always)]
fn butterfly<T: Real, S: Simd, const R: usize>(
    simd: S,
    x: [Pair<T, S>; R],
    roots: &[Complex<T>; 5],
) -> [Pair<T, S>; R] {
    let mut y = x;
    match R {
        2 => (y[0], y[1]) = (x[0] + x[1], x[0] - x[1]),
        4 => {
            let (even, odd) = (x[0] + x[2], x[1] + x[3]);
            (y[0], y[2]) = (even + odd, even - odd);
            (y[1], y[3]) = (x[0] - x[2]).with_turned(x[1] - x[3]);
        }
        _ => {
            let mut folded = x;
            for j in 1..=R / 2 {
                (folded[j], folded[R - j]) = (x[j] + x[R - j], x[j] - x[R - j]);
                y[0] = y[0] + folded[j];
            }
            for k in 1..R / 2 + 1 {
                let (mut even, mut odd) = (x[0], Pair::zero(simd));
                for j in 1..R / 2 + 1 {
                    even = even.plus_scaled(roots[j * k % R].re, folded[j]);
                    odd = odd.plus_scaled(roots[j * k % R].im, folded[R - j]);
                }
                (y[k], y[R - k]) = even.with_turned(odd);
            }
        }
    }
    y
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn largest_error<S: Simd>(simd: S, length: usize) -> f64 {
        let input: Vec<_> = (0..length)
            .map(|j| Complex::cis((j * j) as f64) + 0.1)
            .collect();
        let mut line = vec![Pair::<f64, S>::zero(simd); length];
        for (pair, value) in line.iter_mut().zip(&input) {
            (pair.re[1], pair.im[1]) = (value.re, value.im);
        }
        let fft = Fft::new(length);
        fft.run(simd, &mut line);
        let errors = (0..length).map(|k| {
            let phasor = |j| Complex::cis(-TAU * (j * k % length) as f64 / length as f64);
            let sum: Complex<f64> = (0..length).map(|j| input[j] * phasor(j)).sum();
            let found = line[fft.slot(k)];
            (Complex::new(found.re[1], found.im[1]) - sum).norm()
        });
        errors.fold(0.0, f64::max)
    }

    #[test]
    fn every_radix_gives_the_dft_as_first_and_as_last_stage() {
        for length in [6, 8, 9, 16, 25, 30, 96, 1800] {
            let error = dispatch!(Level::new(), simd => largest_error(simd, length));
            assert!(error < 2e-15 * length as f64, "{error:e} at {length}");
        }
    }

    #[test]
    fn good_lengths_are_close_and_have_only_small_factors() {
        for least in (1..600).chain([7373, 81920]) {
            let length = good_length(least);
            assert!((least..=least + least / 3).contains(&length));
            assert_eq!(
                radices(length).map(|(radix, _)| radix).product::<usize>(),
                length
            );
        }
    }
}
