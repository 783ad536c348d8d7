//! Filters that approximate a Gaussian and its first two derivatives.
//!
//! The kernel is a sum of damped oscillations, `h[n] = Re Σ r pⁿ` for `n ≥ 0` with
//! `h[-n] = (-1)^order h[n]`. The poles are `p = exp((-L + iW) / σ)` and the residues `r = A - iB`,
//! scaled so that 1, `x` and `x²/2` give exactly 1 under orders 0, 1 and 2, and constants give 0
//! under orders 1 and 2.

use lumex_base::{Error, Result, describe_number};
use num_complex::Complex64;

use crate::lines::{Form, LineFilter, TAPS, WINDOW};

/// Below this the four-pole fit is no Gaussian: its Laplacian is 39% off at 0.5.
pub const SMALLEST_RECURSIVE_SIGMA: f64 = 0.7;
pub const LARGEST_SIGMA: f64 = 10_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Smooth,
    First,
    Second,
}

impl Order {
    pub fn new(name: &str, value: f64) -> Result<Self> {
        match value {
            0.0 => Ok(Self::Smooth),
            1.0 => Ok(Self::First),
            2.0 => Ok(Self::Second),
            _ => Err(Error::bad_value(format!(
                "{name} must be 0, 1 or 2, but holds {}",
                describe_number(value)
            ))),
        }
    }

    /// `h[-n] / h[n]`.
    fn parity(self) -> f64 {
        if self == Self::First { -1.0 } else { 1.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Poles {
    /// Farnebäck and Westin's fit (2006), which ITK uses.
    Four,
    Six,
}

/// `L`, `W`, and then `A`, `B` for each order.
type Oscillation = (f64, f64, [(f64, f64); 3]);

const FOUR_POLES: [Oscillation; 2] = [
    (
        1.3932,
        0.6681,
        [(1.3530, 1.8151), (-0.6724, -3.4327), (-1.3563, 5.2318)],
    ),
    (
        1.3732,
        2.0787,
        [(-0.3531, 0.0902), (0.6724, 0.6100), (0.3446, -2.2355)],
    ),
];

#[rustfmt::skip]
const SIX_POLES: [Oscillation; 3] = [
    (1.8535, 0.5489, [(2.205702, 3.587848), (-2.121525, -7.857691), (-0.381519, 15.729590)]),
    (1.8431, 1.6727, [(-1.249813, 0.048195), (2.386314, 2.002995), (-1.047189, -7.683026)]),
    (1.7970, 2.9322, [(0.044103, -0.063367), (-0.264789, -0.016164), (0.428470, 0.805254)]),
];

/// Fails unless `sigma` lies in `smallest..=LARGEST_SIGMA`.
pub fn check_sigma(name: &str, sigma: f64, smallest: f64) -> Result<()> {
    if (smallest..=LARGEST_SIGMA).contains(&sigma) {
        return Ok(());
    }
    Err(Error::bad_value(format!(
        "{name} must be from {smallest} to {LARGEST_SIGMA} pixels, but holds {}",
        describe_number(sigma)
    )))
}

/// The terms `(p, r)` of a normalised kernel.
fn modes(sigma: f64, order: Order, fit: &[Oscillation]) -> Vec<(Complex64, Complex64)> {
    let unscaled = |order: Order| -> Vec<_> {
        let mode = |&(decay, frequency, amplitudes): &Oscillation| {
            let (cosine, sine) = amplitudes[order as usize];
            let pole = (Complex64::new(-decay, frequency) / sigma).exp();
            (pole, Complex64::new(cosine, -sine))
        };
        fit.iter().map(mode).collect()
    };
    // The response to 1, x or x²/2, summed in closed form over both sides.
    let response = |modes: &[(Complex64, Complex64)], order| -> f64 {
        let weight = |p: Complex64| match order {
            Order::Smooth => (1.0 + p) / (1.0 - p),
            Order::First => -2.0 * p / (1.0 - p).powu(2),
            Order::Second => p * (1.0 + p) / (1.0 - p).powu(3),
        };
        modes.iter().map(|&(p, r)| (r * weight(p)).re).sum()
    };
    let mut modes = unscaled(order);
    if order == Order::Second {
        let smooth = unscaled(Order::Smooth);
        let leak = response(&modes, Order::Smooth) / response(&smooth, Order::Smooth);
        for (mode, smooth) in modes.iter_mut().zip(smooth) {
            mode.1 -= leak * smooth.1;
        }
    }
    let gain = response(&modes, order);
    modes.into_iter().map(|(p, r)| (p, r / gain)).collect()
}

/// The 16 coefficients of the four-pole filter: for each direction, four of feedback and four taps.
pub fn coefficients(sigma: f64, order: Order) -> Result<[f64; 16]> {
    check_sigma("sigma", sigma, 0.01)?;
    let modes = modes(sigma, order, &FOUR_POLES);
    let kernel: [f64; 5] =
        std::array::from_fn(|n| modes.iter().map(|&(p, r)| (r * p.powu(n as u32)).re).sum());
    let [first, second] =
        [0, 1].map(|pair| [1.0, -2.0 * modes[pair].0.re, modes[pair].0.norm_sqr()]);
    let feedback: [f64; 5] = convolve(&first, &second);
    let forward: [f64; 4] = convolve(&feedback, &kernel);
    let backward: [f64; 4] = convolve(&feedback, &kernel[1..]).map(|tap| order.parity() * tap);
    let parts = [&feedback[1..], &forward, &feedback[1..], &backward];
    Ok(std::array::from_fn(|index| parts[index / 4][index % 4]))
}

/// The first `N` terms of a convolution.
fn convolve<const N: usize>(a: &[f64], b: &[f64]) -> [f64; N] {
    std::array::from_fn(|n| {
        (0..=n)
            .filter_map(|k| Some(a.get(k)? * b.get(n - k)?))
            .sum()
    })
}

/// The filter for any positive sigma.
pub fn gaussian(sigma: f64, order: Order, poles: Poles) -> LineFilter {
    match poles {
        Poles::Four if sigma >= SMALLEST_RECURSIVE_SIGMA => {
            sections(Form::TwoSections, &modes(sigma, order, &FOUR_POLES), order)
        }
        Poles::Six if sigma >= 1.0 => {
            sections(Form::ThreeSections, &modes(sigma, order, &SIX_POLES), order)
        }
        _ => sampled(sigma, order),
    }
}

fn sections(form: Form, modes: &[(Complex64, Complex64)], order: Order) -> LineFilter {
    let section = |p: Complex64, r: Complex64| {
        [
            (1.0 - p).norm_sqr(),
            p.norm_sqr(),
            (r / (1.0 - p)).re,
            (r * p.conj()).re,
        ]
    };
    let mut taps = [[0.0; TAPS]; 2];
    for (index, &(p, r)) in modes.iter().enumerate() {
        taps[0][4 * index..][..4].copy_from_slice(&section(p, r));
        taps[1][4 * index..][..4].copy_from_slice(&section(p, order.parity() * r * p));
    }
    LineFilter { form, taps }
}

/// The sampled kernel, normalised like the recursive ones. As sigma shrinks it tends to the
/// identity and the central differences.
fn sampled(sigma: f64, order: Order) -> LineFilter {
    // The limit is reached to rounding here, and below it the samples underflow.
    let sigma = sigma.max(0.1);
    let bell: [f64; WINDOW] = std::array::from_fn(|n| (-0.5 * (n as f64 / sigma).powi(2)).exp());
    let moment = |power: i32| {
        let sides = (1..WINDOW).map(|n| 2.0 * bell[n] * (n as f64).powi(power));
        sides.sum::<f64>() + if power == 0 { bell[0] } else { 0.0 }
    };
    let variance = moment(2) / moment(0);
    let mut taps = [[0.0; TAPS]; 2];
    for (n, height) in bell.into_iter().enumerate() {
        let x = n as f64;
        taps[0][n] = match order {
            Order::Smooth => height / moment(0),
            Order::First => -x * height / moment(2),
            Order::Second => 2.0 * (x * x - variance) * height / (moment(4) - variance * moment(2)),
        };
        if n > 0 {
            taps[1][n - 1] = order.parity() * taps[0][n];
        }
    }
    LineFilter {
        form: Form::Window,
        taps,
    }
}
