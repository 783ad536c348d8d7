//! A forward FFT of as many lines as a vector has lanes.
//!
//! With one line to a lane no butterfly needs a shuffle. It works in place, by decimation in
//! frequency, and leaves its output scrambled: a gridder picks out only some of it anyway,
//! and a convolution undoes the order on its way back.

mod butterfly;
mod convolution;
mod stage;

use fearless_simd::Simd;
use lumex_base::Real;

pub use self::convolution::Convolution;
pub use self::stage::{Sink, Stage};
use crate::Pair;

/// In the order of use, each with its time for one value relative to the others. Odd ones come
/// last, so that strides are not powers of two. Larger ones are slower, for want of registers.
const RADICES: [(usize, f64); 4] = [(4, 1.0), (2, 0.65), (3, 1.05), (5, 1.45)];

pub struct Fft<T> {
    pub length: usize,
    stages: Vec<Stage<T>>,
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
        let radices: Vec<_> = radices(length).map(|(radix, _)| radix).collect();
        let fft = Self::with_radices(&radices);
        assert_eq!(fft.length, length);
        fft
    }

    /// The transform with these stages, of radix 2, 3, 4, 5, 7 or 8.
    pub fn with_radices(radices: &[usize]) -> Self {
        let length = radices.iter().product();
        let mut stride = length;
        let stages = radices.iter().map(|&radix| {
            stride /= radix;
            Stage::new(radix, stride)
        });
        let stages = stages.collect();
        Self { length, stages }
    }

    /// For those who do work of their own between the stages.
    pub fn stages(&self) -> &[Stage<T>] {
        &self.stages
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
    stage.run(simd, values);
    for part in values.chunks_mut(stage.cached_length::<S>(1)) {
        run_stages(simd, later, part);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use fearless_simd::{Level, dispatch};
    use num_complex::Complex;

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

    impl<S: Simd> Sink<f64, S> for &mut Vec<Pair<f64, S>> {
        fn put(&mut self, index: usize, value: Pair<f64, S>) {
            self[index] = value;
        }
    }

    fn check_stages<S: Simd>(simd: S, radices: &[usize]) {
        let fft = Fft::with_radices(radices);
        let tone = |j: usize| Complex::cis(TAU * (7 * j) as f64 / fft.length as f64 + 1.0);
        let value = |pair: &Pair<f64, S>| Complex::new(pair.re[1], pair.im[1]) / fft.length as f64;
        let mut line = vec![Pair::<f64, S>::zero(simd); fft.length];
        let mut back = line.clone();
        for (j, pair) in line.iter_mut().enumerate() {
            (pair.re[1], pair.im[1]) = (tone(j).re, tone(j).im);
        }
        fft.run(simd, &mut line);
        assert!((value(&line[fft.slot(7)]) - tone(0)).norm() < 1e-14);
        for stage in fft.stages()[1..].iter().rev() {
            stage.undo(simd, &mut line);
        }
        fft.stages()[0].undo_into(simd, &line, &mut back);
        assert!((0..fft.length).all(|j| (value(&back[j]) - tone(j)).norm() < 1e-13));
    }

    #[test]
    fn stages_in_any_order_find_a_tone_and_can_be_undone() {
        for radices in [
            [8, 3, 2],
            [5, 8, 4],
            [3, 5, 8],
            [2, 4, 5],
            [4, 7, 3],
            [7, 2, 7],
        ] {
            dispatch!(Level::new(), simd => check_stages(simd, &radices));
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
