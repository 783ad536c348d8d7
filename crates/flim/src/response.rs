//! The model of a decay: what an exponential of some lifetime leaves in each bin.
//!
//! Everything here is in bins. An excitation `r` drives the recurrence
//!
//! ```text
//! D[k] = direct r[k] + delayed u[k];    u[k+1] = (1 - loss) u[k] + r[k];    loss = 1 - exp(-1/τ)
//! ```
//!
//! whose state `u` starts with what earlier pulses left. `kernels/flim/model.cuh` is the GPU's copy.

use std::collections::BTreeSet;

use lumex_base::{Error, Result};

use crate::decays::Timing;
use crate::onset::first_maximum;
use crate::resample::resample;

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
    /// it may hold every pulse, or only some.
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

    /// From an excitation that fills the window, in any scale.
    pub fn new(name: &str, kind: Kind, excitation: Vec<f64>, timing: Timing) -> Result<Self> {
        let period = timing.require_period(name)?;
        let cycle = Timing::cycle(excitation.len(), period);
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
            pulses: (cycle / period).round(),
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

/// Fills each period of a response that has no pulse with a copy of the strongest.
pub fn with_every_pulse(irf: Vec<f64>, timing: Timing) -> Vec<f64> {
    let bins = irf.len();
    let Some(period) = timing.repeating_period(bins) else {
        return irf;
    };
    let (peak, whole) = (first_maximum(&irf), timing.whole_periods(bins));
    // Pulses are counted from the strongest; round the window, if that is whole periods.
    let nearest = |bin: usize| ((bin as f64 - peak as f64) / period).round() as isize;
    let pulse_of =
        |bin: usize| whole.map_or(nearest(bin), |all| nearest(bin).rem_euclid(all as isize));
    let floor = irf.iter().copied().fold(f64::INFINITY, f64::min).max(0.0);
    let is_bright = |&bin: &usize| irf[bin] - floor >= LEAST_PULSE * (irf[peak] - floor);
    let recorded: BTreeSet<_> = (0..bins).filter(is_bright).map(pulse_of).collect();

    let own = |(bin, &r): (usize, &f64)| if pulse_of(bin) == 0 { r } else { 0.0 };
    let strongest: Vec<_> = irf.iter().enumerate().map(own).collect();
    let laps = whole.map_or(vec![0.0], |all| {
        [-1.0, 0.0, 1.0].map(|lap| lap * all as f64).into()
    });
    let copy = |bin: usize| {
        let start = |lap: &f64| bin as f64 - (nearest(bin) as f64 + lap) * period;
        laps.iter()
            .map(|lap| resample(&strongest, start(lap), 1.0, 1)[0])
            .sum()
    };
    let filled = |bin: usize| {
        if recorded.contains(&pulse_of(bin)) {
            irf[bin]
        } else {
            copy(bin)
        }
    };
    (0..bins).map(filled).collect()
}
