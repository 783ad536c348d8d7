//! The model of a decay: what an exponential of some lifetime leaves in each bin.
//!
//! Everything here is in bins. An excitation `r` drives the recurrence
//!
//! ```text
//! D[k] = direct r[k] + delayed u[k];    u[k+1] = (1 - loss) u[k] + r[k];    loss = 1 - exp(-1/τ)
//! ```
//!
//! whose state `u` starts with what earlier pulses left. `kernels/flim/model.cuh` is the GPU's copy.

use std::ops::Range;

use lumex_base::{Error, Result};

use crate::decays::Timing;
use crate::resample::{delayed, resample};

/// A period that holds less than this share of the strongest one's peak has no pulse.
const LEAST_PULSE: f64 = 0.1;

/// How an excitation is turned into a decay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    /// It is the instrument's response, uniform within each bin.
    Irf,
    /// It is a reference dye's decay with that dye's own exponential divided out, which leaves the
    /// response half a bin late. Undoing that would amplify noise, so the taps make up for it.
    Reference,
    /// There is none: the state starts as the photons that are still to come.
    Tail,
}

/// The taps of the recurrence for one lifetime, each with its derivative by `ln τ`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Taps {
    pub loss: [f64; 2],
    pub direct: [f64; 2],
    pub delayed: [f64; 2],
}

impl Taps {
    pub fn new(kind: Kind, tau: f64) -> Self {
        let x = tau.recip();
        let loss = -(-x).exp_m1();
        let kept = 1.0 - loss;
        let slope = -x * kept;
        let mean = loss * tau;
        let direct = match kind {
            Kind::Irf => [1.0 - mean, kept - mean],
            Kind::Reference => [1.0 - mean + loss / 2.0, kept - mean + slope / 2.0],
            Kind::Tail => [0.0; 2],
        };
        Self {
            loss: [loss, slope],
            direct,
            // Whatever does not come at once comes later.
            delayed: [
                loss * (1.0 - direct[0]),
                slope * (1.0 - direct[0]) - loss * direct[1],
            ],
        }
    }
}

/// What excites the decays in a window, pulse after pulse.
#[derive(Debug, Clone)]
pub struct Response {
    pub kind: Kind,
    /// One value a bin, summing to 1 in a cycle.
    pub excitation: Vec<f64>,
    /// The same for the cycle before the window. It ends [`Self::gap`] before the window begins.
    pub history: Vec<f64>,
    /// The time after which the excitation repeats: the whole laser periods in the window, or one.
    pub cycle: f64,
    /// The laser pulses in a cycle.
    pub pulses: f64,
}

impl Response {
    /// From an instrument response of at most `bins` values. In a window of several laser periods
    /// it may hold every pulse, or only one.
    pub fn from_irf(name: &str, irf: &[f64], timing: Timing, bins: usize) -> Result<Self> {
        let mut excitation = irf.to_vec();
        excitation.resize(bins, 0.0);
        Self::new(
            name,
            Kind::Irf,
            with_every_pulse(excitation, timing),
            timing,
        )
    }

    /// From the decay of a dye whose lifetime is `tau`, and the bins in which it was recorded.
    pub fn from_reference(
        name: &str,
        decay: &[f64],
        live: Range<usize>,
        tau: f64,
        timing: Timing,
    ) -> Result<Self> {
        let cycle = Self::new(name, Kind::Reference, decay.to_vec(), timing)?.cycle;
        // What precedes the first bin was recorded one cycle later, or has decayed from the last.
        let mut previous = match cycle - live.len() as f64 {
            gap if gap >= 0.0 => decay[live.end - 1] * (-gap / tau).exp(),
            _ => resample(decay, live.start as f64 - 1.0 + cycle, 1.0, 1)[0],
        };
        let mut differences = vec![0.0; decay.len()];
        for bin in live {
            differences[bin] = decay[bin] - previous * (-tau.recip()).exp();
            previous = decay[bin];
        }
        // The differences fall short of half a bin late by this much.
        let early = 0.5 + tau.recip().exp_m1().recip() - tau;
        let differences = with_every_pulse(differences, timing);
        Self::new(
            name,
            Kind::Reference,
            delayed(&differences, early, cycle),
            timing,
        )
    }

    /// From an excitation that fills the window, in any scale.
    pub fn new(name: &str, kind: Kind, excitation: Vec<f64>, timing: Timing) -> Result<Self> {
        let period = timing.require_period(name)?;
        let pulses = ((excitation.len() as f64 + 0.5) / period).floor().max(1.0);
        let cycle = pulses * period;
        let history = match cycle < excitation.len() as f64 {
            true => resample(
                &excitation,
                cycle - cycle.ceil(),
                1.0,
                cycle.ceil() as usize,
            ),
            false => excitation.clone(),
        };
        let sum: f64 = history.iter().sum();
        if !(sum.is_normal() && sum > 0.0 && excitation.iter().all(|r| r.is_finite())) {
            return Err(Error::bad_value(format!(
                "{name} must hold finite counts with a positive sum"
            )));
        }
        let [excitation, history] =
            [excitation, history].map(|r| r.iter().map(|r| r / sum).collect());
        Ok(Self {
            kind,
            excitation,
            history,
            cycle,
            pulses,
        })
    }

    /// The part of a cycle that the window does not cover.
    pub fn gap(&self) -> f64 {
        (self.cycle - self.history.len() as f64).max(0.0)
    }

    /// Adds the decay of `photons` a cycle, with a lifetime of `tau` bins, to `curve`.
    pub fn add_decay(&self, tau: f64, photons: f64, curve: &mut [f64]) {
        let taps = Taps::new(self.kind, tau);
        let advance = |state: f64, r: &f64| state - taps.loss[0] * state + r;

        let mut state =
            self.history.iter().fold(0.0, advance) * carry_over(self.gap(), self.cycle, tau)[0];
        for (count, r) in curve.iter_mut().zip(&self.excitation) {
            *count += photons * (taps.direct[0] * r + taps.delayed[0] * state);
            state = advance(state, r);
        }
    }
}

/// What all earlier cycles leave of a state that each ends with, `gap` bins before the next one
/// begins; and its derivative by `ln τ`.
pub fn carry_over(gap: f64, cycle: f64, tau: f64) -> [f64; 2] {
    let emptied = -(-cycle / tau).exp_m1();
    let share = (-gap / tau).exp() / emptied;
    [
        share,
        share * (gap + cycle * (1.0 - emptied) / emptied) / tau,
    ]
}

/// Repeats the pulse of a response that holds only one.
fn with_every_pulse(irf: Vec<f64>, timing: Timing) -> Vec<f64> {
    let bins = irf.len();
    let Some(period) = timing.repeating_period(bins) else {
        return irf;
    };
    let peak = crate::onset::first_maximum(&irf);
    let is_elsewhere = |bin: &usize| {
        let distance = bin.abs_diff(peak);
        distance.min(bins - distance) as f64 > period / 2.0
    };
    let floor = irf.iter().copied().fold(f64::INFINITY, f64::min).max(0.0);
    let is_pulse = |bin: usize| irf[bin] - floor > LEAST_PULSE * (irf[peak] - floor);
    if (0..bins).filter(is_elsewhere).any(is_pulse) {
        return irf;
    }
    let pulses = (bins as f64 / period).ceil() as isize;
    let mut repeated = vec![0.0; bins];
    for pulse in -pulses..=pulses {
        let copy = resample(&irf, -(pulse as f64) * period, 1.0, bins);
        repeated.iter_mut().zip(copy).for_each(|(sum, r)| *sum += r);
    }
    repeated
}
