//! The ramp filter, its windows, and the padding of truncated rows.

use std::f64::consts::PI;

use num_complex::Complex;
use rustfft::algorithm::Radix4;
use rustfft::{Fft, FftDirection};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Window {
    RamLak,
    SheppLogan,
    Cosine,
    Hamming,
    Hann,
}

impl Window {
    /// `x` runs from 0 to π at the cutoff.
    fn at(self, x: f64) -> f64 {
        match self {
            Self::SheppLogan if x > 0.0 => (x / 2.0).sin() / (x / 2.0),
            Self::RamLak | Self::SheppLogan => 1.0,
            Self::Cosine => (x / 2.0).cos(),
            Self::Hamming => 0.54 + 0.46 * x.cos(),
            Self::Hann => 0.5 + 0.5 * x.cos(),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    pub window: Window,
    /// As a fraction of the Nyquist frequency: above 0, and at most 1.
    pub cutoff: f64,
    /// What each end of a row gains, as a fraction of its width: from 0 to 1.
    pub padding: f64,
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            window: Window::RamLak,
            cutoff: 1.0,
            padding: 0.0,
        }
    }
}

impl Filter {
    /// The weights of the samples that extend a row, outwards, without the last, which is zero.
    /// Only `measured` of its `width` samples have anything to mirror.
    pub(super) fn taper(&self, width: usize, measured: usize) -> Vec<f64> {
        let extent = ((self.padding * width as f64) as usize).min(measured);
        let weight = |k| {
            let angle = (extent - k) as f64 * PI / (2 * extent - 2) as f64;
            angle.sin().powf(0.75)
        };
        (1..extent).map(weight).collect()
    }

    /// The windowed DFT of the ramp's kernel, divided by its length, for samples that lie less
    /// than `reach` apart. Sampling the ramp in frequency instead would shift the mean.
    pub(super) fn response(&self, reach: usize, spacing: f64) -> Vec<f64> {
        let length = (2 * reach).next_power_of_two();
        let folded = |index: usize| index.min(length - index);
        let kernel = (0..length).map(|index| match folded(index) {
            0 => 0.25,
            k if k % 2 == 1 => -(PI * k as f64).powi(-2),
            _ => 0.0,
        });
        let mut spectrum: Vec<_> = kernel.map(Complex::from).collect();
        Radix4::new(length, FftDirection::Forward).process(&mut spectrum);
        let kept = (self.cutoff * (length / 2 + 1) as f64).round().max(1.0);
        let gain = |bin: usize| match bin as f64 / kept {
            share @ ..1.0 => spectrum[bin].re * self.window.at(PI * share),
            _ => 0.0,
        };
        let scale = 1.0 / (spacing * length as f64);
        (0..length).map(|bin| scale * gain(folded(bin))).collect()
    }
}
