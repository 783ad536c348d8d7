//! The mean delay of each pixel's photons.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::decays::Decays;
use crate::moments::Moments;
use crate::onset::Pulse;

/// The share of a period before time zero whose photons count as early, not as late.
const LEAD: f64 = 0.1;

pub enum TimeZero {
    /// The window's start; in a window of several periods, the edge.
    Default,
    /// The rising edge of the summed decay.
    Edge,
    /// In ns.
    At(f64),
    /// The mean arrival of this response, delayed by a shift in ns.
    Irf { counts: Vec<f64>, shift: f64 },
}

pub fn plan(decays: Decays, time_zero: TimeZero, least_photons: f64) -> Moments {
    let (timing, all) = (decays.timing, decays.cube.shape.bins);
    let period = timing.repeating_period(all);
    // A part of a period would count some delays more often than others.
    let whole = |period: f64| ((all as f64 + 0.5) / period).floor() * period;
    let span = period.map_or(all as f64, whole).min(all as f64);
    let bins = (span - 1e-6).ceil().max(1.0) as usize;
    let last_share = if (span - bins as f64).abs() < 1e-6 {
        1.0
    } else {
        span.fract()
    };

    let zero = match (time_zero, period) {
        (TimeZero::At(time), _) => time / timing.bin_width,
        (TimeZero::Default, None) => 0.0,
        (TimeZero::Default | TimeZero::Edge, _) => {
            Pulse::find(&decays.cube.summed(None), timing).edge
        }
        (TimeZero::Irf { counts: irf, shift }, None) => {
            let moment: f64 = irf.iter().enumerate().map(|(bin, r)| bin as f64 * r).sum();
            moment / irf.iter().sum::<f64>() + shift / timing.bin_width
        }
        (
            TimeZero::Irf {
                counts: mut irf,
                shift,
            },
            Some(period),
        ) => {
            irf[bins - 1] *= last_share;
            let turn = |(bin, r): (usize, &f64)| r * Complex64::cis(TAU * bin as f64 / period);
            let sum: Complex64 = irf[..bins].iter().enumerate().map(turn).sum();
            sum.arg() / TAU * period + shift / timing.bin_width
        }
    };
    let delay = |bin: usize| match period {
        None => bin as f64 - zero,
        Some(period) => (bin as f64 - zero + LEAD * period).rem_euclid(period) - LEAD * period,
    };
    Moments {
        bins,
        last_share,
        weights: (0..bins)
            .map(|bin| [delay(bin) * timing.bin_width, 0.0])
            .collect(),
        least_photons,
    }
}
