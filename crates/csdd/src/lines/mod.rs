//! Filtering every line of an array along one dimension.
//!
//! A filter is the sum of two sweeps over the same input, each a small linear recurrence. The
//! forward sweep takes in a sample and then gives its output; the backward sweep gives its output
//! first, so that the sample counts once.

mod bundle;
pub mod cpu;
pub mod gpu;
mod recurrence;
mod transition;

use lumex_base::{Error, Result};

pub use recurrence::{Direct, Recurrence, Sections};

/// The most coefficients, and the most state, that one sweep has.
pub const TAPS: usize = 12;
pub const STATES: usize = 6;
/// The samples that a [`Form::Window`] sweep sees.
pub const WINDOW: usize = 6;

pub const FORWARD: usize = 0;
pub const BACKWARD: usize = 1;

/// Which recurrence a filter's coefficients belong to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    TwoSections,
    ThreeSections,
    Window,
    /// Accurate only in double.
    Direct,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Padding {
    Replicate,
    /// Mirrored with the edge sample repeated. Both sweeps must have the same feedback.
    Symmetric,
    Zero,
}

#[derive(Debug, Clone, Copy)]
pub struct LineFilter {
    pub(crate) form: Form,
    /// Forward, then backward.
    pub(crate) taps: [[f64; TAPS]; 2],
}

impl LineFilter {
    /// The filter of 16 coefficients, which the user knows as `name`.
    pub fn direct(name: &str, coefficients: [f64; 16]) -> Result<Self> {
        if !coefficients.iter().all(|value| value.is_finite()) {
            return Err(Error::bad_value(format!(
                "{name} must be finite, but holds NaN or Inf"
            )));
        }
        let mut taps = [[0.0; TAPS]; 2];
        for (direction, sweep) in coefficients.chunks(8).enumerate() {
            if !is_stable([sweep[0], sweep[1], sweep[2], sweep[3]]) {
                let (first, last) = (8 * direction + 1, 8 * direction + 4);
                return Err(Error::rejected(
                    "unstable",
                    format!(
                        "the feedback {name}({first}:{last}) has a pole on or outside the unit circle, \
                     so the result would grow without bound; all poles must lie inside it"
                    ),
                ));
            }
            taps[direction][..8].copy_from_slice(sweep);
        }
        Ok(Self {
            form: Form::Direct,
            taps,
        })
    }
}

/// Routh and Hurwitz's test after a bilinear map, which unlike Schur's stays accurate for poles
/// that crowd near 1.
fn is_stable([a1, a2, a3, a4]: [f64; 4]) -> bool {
    let mapped = [
        1.0 + a1 + a2 + a3 + a4,
        4.0 + 2.0 * a1 - 2.0 * a3 - 4.0 * a4,
        6.0 - 2.0 * a2 + 6.0 * a4,
        4.0 - 2.0 * a1 + 2.0 * a3 - 4.0 * a4,
        1.0 - a1 + a2 - a3 + a4,
    ];
    let [q0, q1, q2, q3, q4] = mapped;
    mapped.iter().all(|&q| q > 0.0) && q1 * q2 * q3 > q4 * q1 * q1 + q0 * q3 * q3
}

/// An array seen as `inner × length × outer`, whose lines run along the middle dimension.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Lines {
    pub inner: usize,
    pub length: usize,
    pub outer: usize,
}

impl Lines {
    pub fn along(dimension: usize, shape: &[usize]) -> Self {
        Self {
            inner: shape.iter().take(dimension).product(),
            length: shape.get(dimension).copied().unwrap_or(1),
            outer: shape.iter().skip(dimension + 1).product(),
        }
    }

    pub fn count(self) -> usize {
        self.inner * self.outer
    }

    /// The same memory in ndarray's row-major order.
    pub fn row_major(self) -> [usize; 3] {
        [self.outer, self.length, self.inner]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn stability_follows_the_poles(
            radius in 0.0..1.5_f64,
            angle in 0.0..3.1_f64,
            (a, b) in (-1.3..1.3_f64, -1.3..1.3_f64),
        ) {
            let (p1, p2) = (-2.0 * radius * angle.cos(), radius * radius);
            let (q1, q2) = (-a - b, a * b);
            let feedback = [p1 + q1, p2 + p1 * q1 + q2, p1 * q2 + p2 * q1, p2 * q2];
            prop_assert_eq!(is_stable(feedback), radius.max(a.abs()).max(b.abs()) < 1.0);
        }
    }
}
