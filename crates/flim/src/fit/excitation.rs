//! From a measured curve to the excitation that a fit convolves. Times are in bins.

use std::iter::successors;

use lumex_base::Result;

use super::live::live_bins;
use crate::decays::Timing;
use crate::resample::{delayed, resample};
use crate::response::{Kind, Response, with_every_pulse};

/// From an instrument response, less its dark counts if they lie evenly under the whole window.
pub fn from_irf(name: &str, irf: &[f64], timing: Timing) -> Result<Response> {
    let mut sorted = irf.to_vec();
    sorted.sort_by(f64::total_cmp);
    let [quartile, median, peak] = [1, 2, 4].map(|part| sorted[(irf.len() - 1) * part / 4]);
    let mut irf = irf.to_vec();
    if 0.0 < median && median < 0.05 * peak && quartile > 0.5 * median {
        let live = live_bins(&irf);
        irf[live].iter_mut().for_each(|count| *count -= median);
    }
    Response::from_irf(name, &irf, timing, irf.len())
}

/// From the decay of a dye whose lifetime is `tau`.
pub fn from_reference(name: &str, decay: &[f64], tau: f64, timing: Timing) -> Result<Response> {
    let (period, live) = (timing.require_period(name)?, live_bins(decay));
    let first = decay
        .iter()
        .position(|&count| count != 0.0)
        .unwrap_or(0)
        .max(live.start);
    let end = decay[..live.end]
        .iter()
        .rposition(|&count| count != 0.0)
        .map_or(0, |last| last + 1);
    let kept = (-tau.recip()).exp();
    let smooth = denoised(&decay[first..end.max(first + 1)], kept);

    // What precedes the first bin was recorded one cycle later, or has decayed from the last.
    let cycle = Timing::cycle(smooth.len(), period);
    let mut previous = match cycle - smooth.len() as f64 {
        gap if gap >= 0.0 => smooth[smooth.len() - 1] * (-gap / tau).exp(),
        _ => resample(&smooth, cycle - 1.0, 1.0, 1)[0],
    };
    let mut differences = vec![0.0; decay.len()];
    for (difference, &count) in differences[first..].iter_mut().zip(&smooth) {
        *difference = (count - previous * kept).max(0.0);
        previous = count;
    }
    // The differences fall short of half a bin late by this much.
    let early = 0.5 + tau.recip().exp_m1().recip() - tau;
    let (differences, cycle) = (
        with_every_pulse(differences, timing),
        Timing::cycle(decay.len(), period),
    );
    Response::new(
        name,
        Kind::Reference,
        delayed(&differences, early, cycle),
        timing,
    )
}

/// Bins in which a dye's decay is one exponential.
#[derive(Clone, Copy)]
struct Stretch {
    bins: usize,
    photons: f64,
    /// The sum, and the value just after the stretch, of an exponential that begins at 1.
    area: f64,
    left: f64,
}

impl Stretch {
    /// How far the next stretch begins above this one's end, and that step's Poisson variance.
    fn step_to(self, next: Self) -> [f64; 2] {
        let [own, other] = [self.left / self.area, next.area.recip()];
        [
            next.photons * other - self.photons * own,
            next.photons.abs() * other * other + self.photons.abs() * own * own,
        ]
    }

    fn joined(self, next: Self) -> Self {
        Self {
            bins: self.bins + next.bins,
            photons: self.photons + next.photons,
            area: self.area + self.left * next.area,
            left: self.left * next.left,
        }
    }
}

/// Joins neighbours until every step between them is more than `least_variances` worth of noise.
fn pooled(stretches: impl IntoIterator<Item = Stretch>, least_variances: f64) -> Vec<Stretch> {
    let mut pooled = Vec::<Stretch>::new();
    for mut last in stretches {
        let is_slight = |[step, variance]: [f64; 2]| step < (least_variances * variance).sqrt();
        while let Some(before) = pooled.pop_if(|before| is_slight(before.step_to(last))) {
            last = before.joined(last);
        }
        pooled.push(last);
    }
    pooled
}

/// A dye's decay, which falls to `kept` of itself in a bin, without the noise in its tail. That
/// would become negative excitation, and make a brief decay's model negative.
///
/// Isotonic regression removes the steps down. The steps up that noise explains go next, since
/// they alone would be false excitation.
fn denoised(counts: &[f64], kept: f64) -> Vec<f64> {
    let curve = |stretches: &[Stretch]| -> Vec<f64> {
        let bins = |stretch: &Stretch| {
            let start = stretch.photons.max(0.0) / stretch.area;
            successors(Some(start), |count| Some(count * kept)).take(stretch.bins)
        };
        stretches.iter().flat_map(bins).collect()
    };
    let single = |&photons: &f64| Stretch {
        bins: 1,
        photons,
        area: 1.0,
        left: kept,
    };
    let rising = pooled(counts.iter().map(single), 0.0);

    // The counts may be scaled, so their noise is measured: as variance over mean, from second
    // differences, which a smooth misfit does not enter.
    let residuals: Vec<_> = counts
        .iter()
        .zip(curve(&rising))
        .map(|(count, fit)| count - fit)
        .collect();
    let roughness: f64 = residuals
        .windows(3)
        .map(|r| (r[0] - 2.0 * r[1] + r[2]).powi(2) / 6.0)
        .sum();
    curve(&pooled(
        rising,
        6.0 * roughness / counts.iter().sum::<f64>(),
    ))
}
