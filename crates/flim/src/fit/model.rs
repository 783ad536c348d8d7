//! The decay that a fit compares with the counts, and the bins in which it does. Times are in bins.

use std::ops::Range;

use lumex_base::{Error, Result};

use super::excitation;
use crate::decays::Timing;
use crate::onset::Pulse;
use crate::phasor::Reference;
use crate::resample::delayed;
use crate::response::{Kind, Response};

pub struct Model {
    pub timing: Timing,
    /// `None` for a tail fit.
    pub response: Option<Response>,
    /// From its pulse to the start of each bin; NaN for a bin that is not used. Only a tail fit
    /// needs them exact.
    pub delays: Vec<f64>,
}

impl Model {
    pub fn tail(delays: Vec<f64>, timing: Timing) -> Self {
        Self {
            timing,
            response: None,
            delays,
        }
    }

    pub fn kind(&self) -> Kind {
        self.response
            .as_ref()
            .map_or(Kind::Tail, |response| response.kind)
    }

    /// From the first used bin to the last.
    pub fn window(&self) -> Range<usize> {
        let is_used = |delay: &f64| !delay.is_nan();
        let start = self.delays.iter().position(is_used).unwrap_or(0);
        start
            ..self
                .delays
                .iter()
                .rposition(is_used)
                .map_or(0, |last| last + 1)
    }

    /// One pulse's share of a tail, the rest being left by earlier ones.
    pub fn newest_share(&self, tau: f64) -> f64 {
        (self.timing.period()).map_or(1.0, |period| -(-period / tau).exp_m1())
    }

    /// The counts that a background and some `[lifetime, amplitude]` give in the used bins.
    pub fn curve(&self, background: f64, components: &[[f64; 2]]) -> Vec<f64> {
        let start = |delay: &f64| if delay.is_nan() { f64::NAN } else { background };
        let mut curve: Vec<_> = self.delays.iter().map(start).collect();
        for &[tau, amplitude] in components {
            let photons = amplitude * tau;
            if let Some(response) = &self.response {
                response.add_decay(tau, photons * response.pulses, &mut curve);
                continue;
            }
            let first = photons * -(-tau.recip()).exp_m1() / self.newest_share(tau);
            for (count, delay) in curve.iter_mut().zip(&self.delays) {
                *count += first * (-delay / tau).exp();
            }
        }
        curve
    }
}

/// A measured excitation and a window, which make a model once the shift is known.
pub struct Source {
    timing: Timing,
    response: Response,
    pub window: Range<usize>,
    /// Where a decay that it excites is half-way up its rise, and the length of that rise.
    pub pulse: Pulse,
}

impl Source {
    pub fn new(
        name: &str,
        reference: &Reference,
        timing: Timing,
        window: Range<usize>,
    ) -> Result<Self> {
        let (decay, tau) = (&reference.decay, reference.lifetime / timing.bin_width);
        let mut pulse = Pulse::find(decay, timing);
        let response = if tau == 0.0 {
            pulse.edge += pulse.rise;
            excitation::from_irf(name, decay, timing)?
        } else {
            excitation::from_reference(name, decay, tau, timing)?
        };
        Ok(Self {
            timing,
            response,
            window,
            pulse,
        })
    }

    pub fn period(&self) -> f64 {
        self.response.cycle / self.response.pulses
    }

    pub fn delayed(&self, shift: f64) -> Result<Model> {
        let (excitation, cycle) = (&self.response.excitation, self.response.cycle);
        let bins = excitation.len();
        let moved = (shift.abs() < bins as f64).then(|| delayed(excitation, shift, cycle));
        let Some(moved) = moved.filter(|moved| moved.iter().sum::<f64>() > 0.5) else {
            return Err(Error::bad_value(format!(
                "a Shift of {} ns moves the pulse out of the window",
                shift * self.timing.bin_width
            )));
        };

        // The foot of the rise belongs to the pulse that follows it.
        let lead = (4.0 * self.pulse.rise + 2.0).min(self.period() / 8.0);
        let delay = |bin: usize| match self.window.contains(&bin) {
            true => (bin as f64 - self.pulse.edge - shift + lead).rem_euclid(self.period()) - lead,
            false => f64::NAN,
        };
        Ok(Model {
            timing: self.timing,
            response: Some(Response::new(
                "the response",
                self.response.kind,
                moved,
                self.timing,
            )?),
            delays: (0..bins).map(delay).collect(),
        })
    }
}
