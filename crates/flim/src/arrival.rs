//! The mean delay of each pixel's photons.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::decays::Decays;
use crate::moments::Moments;
use crate::onset::Pulse;

/// The share of a period before time zero whose photons count as early, not as late.
const LEAD: f64 = 0.1;

pub enum TimeZero {
    /// The window's start; in a window of several periods, the pulse's rising edge.
    Default,
    /// In ns.
    At(f64),
    /// The mean arrival of this response.
    Irf(Vec<f64>),
}

pub fn plan(decays: Decays, time_zero: TimeZero, least_photons: f64) -> Moments {
    let (timing, all) = (decays.timing, decays.cube.shape.bins);
    let period = timing.repeating_period(all);
    // A part of a period would count some delays more often than others.
    let whole = |period: f64| (((all as f64 + 0.5) / period).floor() * period).round() as usize;
    let bins = period.map_or(all, |period| whole(period).clamp(1, all));

    let zero = match (time_zero, period) {
        (TimeZero::At(time), _) => time / timing.bin_width,
        (TimeZero::Default, None) => 0.0,
        (TimeZero::Default, Some(_)) => Pulse::find(&decays.cube.summed(None), timing).edge,
        (TimeZero::Irf(irf), None) => {
            let moment: f64 = irf.iter().enumerate().map(|(bin, r)| bin as f64 * r).sum();
            moment / irf.iter().sum::<f64>()
        }
        (TimeZero::Irf(irf), Some(period)) => {
            let turn = |(bin, r): (usize, &f64)| r * Complex64::cis(TAU * bin as f64 / period);
            let sum: Complex64 = irf[..bins].iter().enumerate().map(turn).sum();
            sum.arg() / TAU * period
        }
    };
    let delay = |bin: usize| match period {
        None => bin as f64 - zero,
        Some(period) => (bin as f64 - zero + LEAD * period).rem_euclid(period) - LEAD * period,
    };
    Moments {
        bins,
        weights: (0..bins)
            .map(|bin| [delay(bin) * timing.bin_width, 0.0])
            .collect(),
        least_photons,
    }
}
