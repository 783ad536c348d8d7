//! Cyclic convolution. Each stage is undone in turn, so the spectrum is never put in order.

use fearless_simd::Simd;
use lumex_base::Real;

use super::{Fft, Stage};
use crate::Pair;

pub struct Convolution<T> {
    fft: Fft<T>,
    /// In the order of the FFT's output.
    response: Vec<T>,
}

impl<T: Real> Convolution<T> {
    /// `response` multiplies the DFT, which is transformed back without further scaling. Its length
    /// must be a power of two.
    pub fn new(response: &[f64]) -> Self {
        assert!(response.len().is_power_of_two());
        let fft = Fft::new(response.len());
        let mut scrambled = vec![T::zero(); response.len()];
        for (frequency, &gain) in response.iter().enumerate() {
            scrambled[fft.slot(frequency)] = T::from_double(gain);
        }
        Self {
            fft,
            response: scrambled,
        }
    }

    pub fn run<S: Simd>(&self, simd: S, line: &mut [Pair<T, S>]) {
        assert_eq!(line.len(), self.fft.length);
        there_and_back(simd, &self.fft.stages, line, &self.response);
    }
}

fn there_and_back<T: Real, S: Simd>(
    simd: S,
    stages: &[Stage<T>],
    values: &mut [Pair<T, S>],
    response: &[T],
) {
    let Some((stage, later)) = stages.split_first() else {
        return simd.vectorize(
            #[inline(always)]
            || {
                for (value, &gain) in values.iter_mut().zip(response) {
                    (value.re, value.im) = (value.re * gain, value.im * gain);
                }
            },
        );
    };
    stage.run(simd, values);
    let length = stage.cached_length::<S>(1);
    for (part, response) in values.chunks_mut(length).zip(response.chunks(length)) {
        there_and_back(simd, later, part, response);
    }
    stage.undo(simd, values);
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use fearless_simd::{Level, dispatch};

    use super::*;

    fn check<S: Simd>(simd: S, length: usize) {
        let input = |j: usize| {
            [
                ((j % length).pow(2) as f64).sin(),
                (j % length) as f64 / 7.0,
            ]
        };
        let mut line = vec![Pair::<f64, S>::zero(simd); length];
        for (j, pair) in line.iter_mut().enumerate() {
            [pair.re[1], pair.im[1]] = input(j);
        }
        let gain = |k: usize| (3.0 + 2.0 * (TAU * k as f64 / length as f64).cos()) / length as f64;
        Convolution::new(&(0..length).map(gain).collect::<Vec<_>>()).run(simd, &mut line);
        for (j, pair) in line.iter().enumerate() {
            let sum = |i: usize| input(j + length - 1)[i] + 3.0 * input(j)[i] + input(j + 1)[i];
            assert!((pair.re[1] - sum(0)).hypot(pair.im[1] - sum(1)) < 1e-10);
        }
    }

    #[test]
    fn a_raised_cosine_is_three_taps() {
        for length in [2, 4, 8, 64, 2048] {
            dispatch!(Level::new(), simd => check(simd, length));
        }
    }
}
