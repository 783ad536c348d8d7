//! What both back ends are given for each pixel, and what they return. Times are in bins.
//!
//! A pixel's parameters are its background, then each component's photons, then each component's
//! `ln τ`.

use bytemuck::{Pod, Zeroable};
use lumex_base::{Error, Real, Result, describe_number};

use super::model::Model;
use super::search::Outcome;

pub const MOST_COMPONENTS: usize = 3;
pub const MOST_PARAMETERS: usize = 1 + 2 * MOST_COMPONENTS;
/// A free lifetime stays between these shares of a bin and of the window.
const SHORTEST: f64 = 0.1;
const LONGEST: f64 = 20.0;
/// Where one, two or three free lifetimes start, as `ln(τ / mean delay)`.
const SPREADS: [&[f64]; MOST_COMPONENTS] = [&[0.0], &[-1.2, 0.4], &[-2.1, -0.5, 0.7]];

/// These numbers are public.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Converged,
    Masked,
    TooFewPhotons,
    BadCounts,
    NotConverged,
    Undetermined,
}

/// Which parameters are fitted. NaN is free.
#[derive(Debug, Clone, Copy)]
pub struct Unknowns {
    pub components: usize,
    pub log_lifetimes: [f64; MOST_COMPONENTS],
    pub background: f64,
    pub least_photons: f64,
}

impl Unknowns {
    /// From lifetimes in ns, one for each component.
    pub fn new(
        lifetimes: &[f64],
        bin_width: f64,
        background: f64,
        least_photons: f64,
    ) -> Result<Self> {
        let mut log_lifetimes = [f64::NAN; MOST_COMPONENTS];
        for (index, &tau) in lifetimes.iter().enumerate() {
            let allowed = 1e-3 * bin_width..=1e8 * bin_width;
            if !(tau.is_nan() || allowed.contains(&tau)) || lifetimes[..index].contains(&tau) {
                return Err(Error::bad_value(format!(
                    "Lifetimes must be distinct times in ns, from a thousandth of a bin to 1e8 \
                     bins, or NaN for a free one, but holds {}",
                    describe_number(tau)
                )));
            }
            log_lifetimes[index] = (tau / bin_width).ln();
        }
        Ok(Self {
            components: lifetimes.len(),
            log_lifetimes,
            background,
            least_photons,
        })
    }

    pub fn parameters(&self) -> usize {
        1 + 2 * self.components
    }

    /// The components whose lifetimes are free.
    pub fn free_lifetimes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.components).filter(|&i| self.log_lifetimes[i].is_nan())
    }

    pub fn free_parameters(&self) -> usize {
        usize::from(self.background.is_nan()) + self.components + self.free_lifetimes().count()
    }
}

/// Consecutive used bins. Mirrored in `kernels/flim/model.cuh`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub first: u32,
    pub length: u32,
    /// Of its first bin, after [`Problem::origin`]. Only tail fits use it.
    pub delay: f64,
}

pub struct Problem<'a> {
    pub model: &'a Model,
    pub unknowns: Unknowns,
    pub runs: Vec<Run>,
    pub used_bins: usize,
    /// The least delay in use. A tail's photons are fitted as those after it, which depend far less
    /// on the lifetime than those after the pulse.
    pub origin: f64,
    /// For each used bin, the weights that give a first idea of a pixel: its delay after `origin`,
    /// and its share in the mean of the latest bins.
    pub probes: Vec<[f64; 2]>,
    pub log_limits: [f64; 2],
}

impl<'a> Problem<'a> {
    pub fn new(model: &'a Model, unknowns: Unknowns) -> Result<Self> {
        let used = || (model.delays.iter().copied().enumerate()).filter(|bin| !bin.1.is_nan());
        let used_bins = used().count();
        if used_bins <= unknowns.free_parameters() {
            return Err(Error::bad_size(format!(
                "the fit has {used_bins} bins for {} free parameters, and needs more; widen \
                 Window, or fit fewer Components",
                unknowns.free_parameters()
            )));
        }
        let is_tail = model.response.is_none();
        let earliest = used().map(|bin| bin.1).fold(f64::INFINITY, f64::min);
        let origin = if is_tail { earliest } else { earliest.max(0.0) };

        let mut runs = Vec::<Run>::new();
        for (bin, delay) in used() {
            let follows = |run: &Run| {
                let slip = run.delay + f64::from(run.length) - (delay - origin);
                (run.first + run.length) as usize == bin && (!is_tail || slip.abs() < 0.5)
            };
            match runs.last_mut() {
                Some(run) if follows(run) => run.length += 1,
                _ => runs.push(Run {
                    first: bin as u32,
                    length: 1,
                    delay: delay - origin,
                }),
            }
        }

        let mut sorted: Vec<_> = used().map(|bin| bin.1).collect();
        sorted.sort_by(f64::total_cmp);
        let late = sorted[used_bins - used_bins.div_ceil(8)];
        let share = 1.0 / used().filter(|bin| bin.1 >= late).count() as f64;
        let probe =
            |(_, delay): (_, f64)| [delay - origin, if delay >= late { share } else { 0.0 }];
        let probes: Vec<_> = used().map(probe).collect();
        Ok(Self {
            model,
            unknowns,
            runs,
            used_bins,
            origin,

            probes,
            log_limits: [SHORTEST, LONGEST * model.delays.len() as f64].map(f64::ln),
        })
    }

    /// The used bins, in order.
    pub fn bins(&self) -> impl Iterator<Item = usize> {
        (self.runs.iter()).flat_map(|run| run.first as usize..(run.first + run.length) as usize)
    }

    /// Those of the response. A tail fit has zeros for each bin, and no history.
    pub fn excitation_and_history<T: Real>(&self) -> [Vec<T>; 2] {
        let convert = |values: &Vec<f64>| values.iter().map(|&r| T::from_double(r)).collect();
        match &self.model.response {
            Some(response) => [&response.excitation, &response.history].map(convert),
            None => [vec![T::zero(); self.model.delays.len()], Vec::new()],
        }
    }

    /// Whether a free lifetime ended at a limit, or with an error as large as itself.
    pub fn is_undetermined(&self, log_lifetimes: &[f64], variances: &[f64]) -> bool {
        let inside = self.log_limits[0] + 1e-3..self.log_limits[1] - 1e-3;
        let is_determined = |i: usize| inside.contains(&log_lifetimes[i]) && variances[i] < 1.0;
        !self.unknowns.free_lifetimes().all(is_determined)
    }

    /// The constants of [`Start::parameters`].
    pub fn start(&self) -> Start {
        let unknowns = &self.unknowns;
        let mut spread = [0.0; MOST_COMPONENTS];
        let free = unknowns.free_lifetimes();
        let spreads = SPREADS[free.clone().count().max(1) - 1];
        free.zip(spreads).for_each(|(i, &value)| spread[i] = value);
        let fixed = unknowns.log_lifetimes.iter().filter(|log| !log.is_nan());
        let is_tail = self.model.response.is_none();
        let span = self
            .probes
            .iter()
            .map(|probe| probe[0] + 1.0)
            .fold(1.0, f64::max);
        Start {
            spread,
            anchor: fixed.clone().sum::<f64>() / fixed.count() as f64,
            used_bins: self.used_bins as f64,
            delay_sum: self.probes.iter().map(|probe| probe[0]).sum(),
            late_bins: self.probes.iter().filter(|probe| probe[1] > 0.0).count() as f64,
            unseen: if is_tail { 0.0 } else { self.origin },
            repeats: if is_tail {
                (self.used_bins as f64 / span).max(1.0)
            } else {
                1.0
            },
        }
    }
}

/// What turns a pixel's sums into starting values. Mirrored in `kernels/flim/fit.cu`.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Start {
    spread: [f64; MOST_COMPONENTS],
    /// The mean `ln τ` of the fixed lifetimes, from which the free ones start away; or NaN.
    anchor: f64,
    used_bins: f64,
    delay_sum: f64,
    late_bins: f64,
    /// The time between the pulse and the window, whose photons are fitted but not seen.
    unseen: f64,
    /// How often the window shows the same part of a tail.
    repeats: f64,
}

impl Start {
    /// A bound of 0 would cut off half the spread of a true 0, and so shorten lifetimes by 1% at
    /// 2,000 photons. Minus the level of the latest bins lies beyond that spread; but only photons
    /// in those bins keep the model positive there.
    pub fn least_background(&self, late: f64) -> f64 {
        if late * self.late_bins > 2.5 {
            -late
        } else {
            0.0
        }
    }

    /// From a pixel's photons, and its sums weighted by [`Problem::probes`].
    pub fn parameters(
        &self,
        problem: &Problem,
        [photons, moment, late]: [f64; 3],
    ) -> [f64; MOST_PARAMETERS] {
        let (unknowns, [shortest, longest]) = (&problem.unknowns, problem.log_limits);
        let level = photons / self.used_bins;
        let background = match unknowns.background {
            free if free.is_nan() => (0.9 * late).clamp(1e-3 * level, 0.9 * level),
            fixed => fixed,
        };
        let signal = (photons - self.used_bins * background).max(0.1 * photons);
        let mean = ((moment - background * self.delay_sum) / signal)
            .max(1.0)
            .ln();
        let away = if self.anchor.is_nan() {
            0.0
        } else {
            (mean - self.anchor).clamp(-0.7, 0.7)
        };

        let mut parameters = [0.0; MOST_PARAMETERS];
        parameters[0] = background;
        for i in 0..unknowns.components {
            let log = match unknowns.log_lifetimes[i] {
                free if free.is_nan() => (mean + away + self.spread[i]).clamp(shortest, longest),
                fixed => fixed,
            };
            let unseen = (self.unseen / log.exp()).min(3.0).exp();
            parameters[1 + i] = signal * unseen / (self.repeats * unknowns.components as f64);
            parameters[1 + unknowns.components + i] = log;
        }
        parameters
    }
}

/// A pixel's fit. Mirrored in `kernels/flim/fit.cu`.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Record<T> {
    pub parameters: [T; MOST_PARAMETERS],
    /// Of each `ln τ`.
    pub variances: [T; MOST_COMPONENTS],
    pub deviance: T,
    pub photons: T,
    /// A [`Status`], short of `Undetermined`.
    pub status: T,
}

// SAFETY: a `repr(C)` struct of nothing but `T` has no padding, and any bits suit it if they do `T`.
unsafe impl<T: Pod> Zeroable for Record<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Record<T> {}

impl<T: Real> Record<T> {
    pub(super) fn new(outcome: Outcome) -> Self {
        let mut record = Self::zeroed();
        record.photons = T::from_double(outcome.photons);
        record.status = T::from_double(f64::from(outcome.status as u8));
        if let Some(search) = outcome.search {
            record.parameters = search.trial.map(T::from_double);
            record.variances = search.variances().map(T::from_double);
            record.deviance = T::from_double(search.local.deviance.max(0.0));
        }
        record
    }
}
