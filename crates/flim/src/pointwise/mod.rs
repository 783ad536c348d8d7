//! Formulas that take one pixel at a time. Both back ends round alike, step for step.

mod cpu;
mod cursors;
mod gpu;

use lumex_base::{
    Array, Device, Elements, Error, Monitor, Precision, Real, Result, describe_number,
    describe_shape,
};
use lumex_gpu::{Backend, Cost, run_on};
use num_complex::Complex64;

pub use cursors::Cursors;

use crate::decays::{angular, check_frequency};

/// How far rounding in single may put `g² + s²` above 1. `kernels/flim/lifetime.cuh` has a copy.
const ROUNDING_MARGIN: f64 = 1e-5;
/// Pure phasors closer than this give a fraction that is all rounding error.
const LEAST_SEPARATION: f64 = 1e-6;
/// Seconds for one pixel: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_PIXEL: f64 = 1.5e-9;
const GPU_SECONDS_PER_PIXEL: f64 = 0.05e-9;

/// The phase and modulation lifetimes in ns, for `omega` in radians a ns.
#[inline(always)]
pub fn apparent_lifetimes<T: Real>(g: T, s: T, omega: T) -> [T; 2] {
    let squared = g * g + s * s;
    let inside = T::one() - squared;
    let modulation = if inside >= T::zero() {
        (inside / squared).sqrt() / omega
    } else if inside >= -T::from_double(ROUNDING_MARGIN) {
        T::zero()
    } else {
        T::nan()
    };
    [s / (omega * g), modulation]
}

/// The two coordinates of some phasors, of one size.
#[derive(Debug, Clone, Copy)]
pub struct Phasors<'a> {
    pub g: Array<'a>,
    pub s: Array<'a>,
}

impl<'a> Phasors<'a> {
    pub fn new(g: Array<'a>, s: Array<'a>) -> Result<Self> {
        if g.shape != s.shape {
            let [g, s] = [g.shape, s.shape].map(describe_shape);
            return Err(Error::bad_size(format!(
                "g and s must have the same size, but g is {g} and s is {s}"
            )));
        }
        Ok(Self { g, s })
    }

    /// Double only if both are.
    pub fn precision(self) -> Precision {
        match Precision::of(self.g.class()) {
            Precision::Double => Precision::of(self.s.class()),
            Precision::Single => Precision::Single,
        }
    }

    /// The angular frequency of all planes, or of each.
    fn omegas(self, frequency: f64, harmonics: &[f64]) -> Result<Vec<f64>> {
        if frequency.is_nan() {
            let message = "frequency is unknown (NaN); pass the laser's frequency in MHz";
            return Err(Error::rejected("noFrequency", message));
        }
        let omega = angular(check_frequency(frequency, "frequency")?);
        let planes: usize = self.g.shape.iter().skip(2).product();
        if harmonics.len() != 1 && harmonics.len() != planes {
            return Err(Error::bad_size(format!(
                "Harmonics must be one number, or one for each plane of g ({planes}), but has {}",
                harmonics.len()
            )));
        }
        let scale = |&harmonic: &f64| match harmonic >= 1.0 && harmonic.fract() == 0.0 {
            true => Ok(harmonic * omega),
            false => Err(Error::bad_value(format!(
                "Harmonics must be whole numbers from 1, but holds {}",
                describe_number(harmonic)
            ))),
        };
        harmonics.iter().map(scale).collect()
    }
}

/// The two pure species of a mixture.
#[derive(Debug, Clone, Copy)]
pub enum Species {
    Lifetimes([f64; 2]),
    Phasors([Complex64; 2]),
}

impl Species {
    /// From two lifetimes, or from a row `[g s]` for each.
    pub fn new(lifetimes: Array) -> Result<Self> {
        if !matches!(lifetimes.shape, [1, 2] | [2, 1] | [2, 2]) {
            return Err(Error::bad_size(format!(
                "lifetimes must be [tau1 tau2] or [g1 s1; g2 s2], but is {}",
                describe_shape(lifetimes.shape)
            )));
        }
        let mut values = vec![0.0_f64; lifetimes.elements.len()];
        lifetimes.elements.read_into(&mut values);
        let is_bad = |value: &&f64| !value.is_finite() || (values.len() == 2 && **value < 0.0);
        if let Some(&value) = values.iter().find(is_bad) {
            return Err(Error::bad_value(format!(
                "lifetimes must be finite times from 0 or finite phasors, but holds {}",
                describe_number(value)
            )));
        }
        Ok(match values[..] {
            [g1, g2, s1, s2] => Self::Phasors([Complex64::new(g1, s1), Complex64::new(g2, s2)]),
            _ => Self::Lifetimes([values[0], values[1]]),
        })
    }

    fn phasors(self, omega: f64) -> [Complex64; 2] {
        match self {
            Self::Lifetimes(taus) => taus.map(|tau| Complex64::new(1.0, -omega * tau).finv()),
            Self::Phasors(phasors) => phasors,
        }
    }
}

#[derive(Debug, Clone, Copy)]
enum Formula {
    /// Constants: the angular frequency.
    Lifetimes,
    /// Constants: the second species' g and s, then the fraction's slopes along g and s.
    Fraction,
    /// Constants: the donor's lifetime.
    Efficiency,
}

/// One formula over one or two arrays.
pub struct Pointwise<'a> {
    formula: Formula,
    first: Elements<'a>,
    second: Option<Elements<'a>>,
    /// One set for each of as many equal parts of the arrays.
    constants: Vec<[f64; 4]>,
}

/// Consecutive pixels that share their constants.
struct Piece<'a, T> {
    first: Elements<'a>,
    second: Option<Elements<'a>>,
    constants: [T; 4],
    first_result: &'a mut [T],
    second_result: Option<&'a mut [T]>,
}

impl<'a> Pointwise<'a> {
    /// Has two results, the phase and modulation lifetimes.
    pub fn lifetimes(phasors: Phasors<'a>, frequency: f64, harmonics: &[f64]) -> Result<Self> {
        let omegas = phasors.omegas(frequency, harmonics)?;
        let constants = omegas.into_iter().map(|omega| [omega, 0.0, 0.0, 0.0]);
        Ok(Self {
            formula: Formula::Lifetimes,
            first: phasors.g.elements,
            second: Some(phasors.s.elements),
            constants: constants.collect(),
        })
    }

    pub fn fraction(
        phasors: Phasors<'a>,
        frequency: f64,
        harmonics: &[f64],
        species: Species,
    ) -> Result<Self> {
        // Phasors need no frequency, so an unknown one will do.
        let frequency = match species {
            Species::Phasors(_) if frequency.is_nan() => 1.0,
            _ => frequency,
        };
        let project = |omega| {
            let [first, second] = species.phasors(omega);
            let line = first - second;
            if line.norm() < LEAST_SEPARATION {
                return Err(Error::bad_value(format!(
                    "lifetimes must name two different species, but both have the phasor \
                     [{:.6} {:.6}]",
                    first.re, first.im
                )));
            }
            let slope = line / line.norm_sqr();
            Ok([second.re, second.im, slope.re, slope.im])
        };
        let omegas = phasors.omegas(frequency, harmonics)?;
        Ok(Self {
            formula: Formula::Fraction,
            first: phasors.g.elements,
            second: Some(phasors.s.elements),
            constants: omegas.into_iter().map(project).collect::<Result<_>>()?,
        })
    }

    pub fn efficiency(tau: Elements<'a>, donor_lifetime: f64) -> Result<Self> {
        if !(donor_lifetime.is_finite() && donor_lifetime > 0.0) {
            return Err(Error::bad_value(format!(
                "donorLifetime must be a positive time in ns, but is {}",
                describe_number(donor_lifetime)
            )));
        }
        Ok(Self {
            formula: Formula::Efficiency,
            first: tau,
            second: None,
            constants: vec![[donor_lifetime, 0.0, 0.0, 0.0]],
        })
    }

    /// `second` is for the formula that has two results.
    pub fn run<T: Real>(
        &self,
        first: &mut [T],
        mut second: Option<&mut [T]>,
        device: Device,
        monitor: &Monitor,
    ) -> Result<()> {
        let pixels = first.len();
        let arrays = 2 + usize::from(self.second.is_some()) + usize::from(second.is_some());
        let cost = Cost {
            one_core_seconds: pixels as f64 * CORE_SECONDS_PER_PIXEL,
            kernel_seconds: pixels as f64 * GPU_SECONDS_PER_PIXEL,
            transferred_bytes: arrays * size_of_val(first),
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(pixels);
            let second = second.as_deref_mut();
            match backend {
                _ if pixels == 0 => Ok(()),
                Backend::Cpu => cpu::apply(self, first, second, monitor),
                Backend::Gpu(gpu) => gpu::apply(gpu, self, first, second, monitor),
            }
        })
    }

    /// Cuts the work, which must not be empty, into pieces of at most `length` pixels.
    fn pieces<'s, T: Real>(
        &'s self,
        mut first: &'s mut [T],
        mut second: Option<&'s mut [T]>,
        length: usize,
    ) -> impl Iterator<Item = Piece<'s, T>> + Send {
        let part = first.len() / self.constants.len();
        let mut start = 0;
        std::iter::from_fn(move || {
            let constants = self.constants.get(start / part)?.map(T::from_double);
            let length = length.min(part - start % part);
            let pixels = start..start + length;
            start = pixels.end;
            Some(Piece {
                first: self.first.slice(pixels.clone()),
                second: self.second.map(|second| second.slice(pixels)),
                constants,
                first_result: first.split_off_mut(..length)?,
                second_result: (second.as_mut()).and_then(|rest| rest.split_off_mut(..length)),
            })
        })
    }
}
