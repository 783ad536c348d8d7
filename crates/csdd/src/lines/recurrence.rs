//! The arithmetic of one sweep, on vectors of independent lines.
//!
//! `kernels/csdd/recurrence.cuh` is the GPU's copy.

use fearless_simd::{Simd, SimdFloat};

use super::{STATES, TAPS, WINDOW};

pub trait Recurrence {
    /// How many of the [`STATES`] are used.
    const STATES: usize;

    /// Takes in one sample.
    fn advance<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &mut [V; STATES], sample: V);

    /// Adds the sweep's output to `sum`.
    fn output<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &[V; STATES], sum: V) -> V;

    /// The state after endless ones.
    fn steady_state(taps: &[f64; TAPS]) -> [f64; STATES];
}

/// `K` pairs of complex poles side by side, each with the state `(level, slope)` and the taps
/// `(α, β, c0, c1)`, where `α = |1 - p|²` and `β = |p|²`:
///
/// ```text
/// slope ← β slope + sample - level;   level ← level + α slope;   output c0 level + c1 slope
/// ```
///
/// This takes three operations a sample, has a gain of exactly 1 however its taps are rounded, and
/// stays accurate in single precision as the poles near 1, where the direct form diverges.
pub struct Sections<const K: usize>;

impl<const K: usize> Recurrence for Sections<K> {
    const STATES: usize = 2 * K;

    #[inline(always)]
    fn advance<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &mut [V; STATES], sample: V) {
        for k in 0..K {
            let slope = taps[4 * k + 1].mul_add(state[2 * k + 1], sample) - state[2 * k];
            state[2 * k] = taps[4 * k].mul_add(slope, state[2 * k]);
            state[2 * k + 1] = slope;
        }
    }

    #[inline(always)]
    fn output<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &[V; STATES], mut sum: V) -> V {
        for k in 0..K {
            sum = taps[4 * k + 2].mul_add(state[2 * k], sum);
            sum = taps[4 * k + 3].mul_add(state[2 * k + 1], sum);
        }
        sum
    }

    fn steady_state(_: &[f64; TAPS]) -> [f64; STATES] {
        [1.0, 0.0, 1.0, 0.0, 1.0, 0.0]
    }
}

/// A finite kernel: the state is the latest samples, and the taps are their weights.
pub struct Window;

impl Recurrence for Window {
    const STATES: usize = WINDOW;

    #[inline(always)]
    fn advance<S: Simd, V: SimdFloat<S>>(_: &[V; TAPS], state: &mut [V; STATES], sample: V) {
        *state = [sample, state[0], state[1], state[2], state[3], state[4]];
    }

    #[inline(always)]
    fn output<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &[V; STATES], mut sum: V) -> V {
        for k in 0..WINDOW {
            sum = taps[k].mul_add(state[k], sum);
        }
        sum
    }

    fn steady_state(_: &[f64; TAPS]) -> [f64; STATES] {
        [1.0; STATES]
    }
}

/// Four feedback taps and four output taps, on the latest four values of the all-pole part.
pub struct Direct;

impl Recurrence for Direct {
    const STATES: usize = 4;

    #[inline(always)]
    fn advance<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &mut [V; STATES], sample: V) {
        // The newest value comes last, so that only one operation waits for it.
        let mut value = sample;
        for k in (0..4).rev() {
            value = (-taps[k]).mul_add(state[k], value);
        }
        [state[0], state[1], state[2], state[3]] = [value, state[0], state[1], state[2]];
    }

    #[inline(always)]
    fn output<S: Simd, V: SimdFloat<S>>(taps: &[V; TAPS], state: &[V; STATES], mut sum: V) -> V {
        for k in 0..4 {
            sum = taps[4 + k].mul_add(state[k], sum);
        }
        sum
    }

    fn steady_state(taps: &[f64; TAPS]) -> [f64; STATES] {
        [1.0 / (1.0 + taps[0] + taps[1] + taps[2] + taps[3]); STATES]
    }
}

/// Evaluates an expression with a type name bound to the [`Recurrence`] of a form.
macro_rules! for_form {
    ($form:expr, $name:ident => $body:expr) => {
        for_form!(@match $form, $name, $body,
            TwoSections Sections<2>, ThreeSections Sections<3>, Window Window, Direct Direct)
    };
    (@match $form:expr, $name:ident, $body:expr, $($variant:ident $type:ident $(<$k:literal>)?),*) => {
        match $form {
            $($crate::lines::Form::$variant => {
                type $name = $crate::lines::recurrence::$type $(<$k>)?;
                $body
            })*
        }
    };
}
pub(super) use for_form;
