//! What Gaussian noise alone would score, and how a map compares with that.

use std::f64::consts::FRAC_1_SQRT_2;

use lumex_base::Real;
use rayon::prelude::*;

/// The tail of a normal distribution underflows beyond this.
const FARTHEST: f64 = 40.0;
const LEVELS_PER_UNIT: f64 = 10.0;
const HIGHEST_LEVEL: f64 = 100.0;
const LEVELS: usize = (HIGHEST_LEVEL * LEVELS_PER_UNIT) as usize + 1;

/// The chance that a standard normal value exceeds a level.
fn tail(level: f64) -> f64 {
    libm::erfc(level * FRAC_1_SQRT_2) / 2.0
}

/// The level that so many of `trials` standard normal values are expected to exceed.
pub fn threshold(trials: f64, false_positives: f64) -> f64 {
    let chance = false_positives / trials;
    if chance >= 1.0 {
        return f64::NEG_INFINITY;
    }
    let [mut low, mut high] = [-FARTHEST, FARTHEST];
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        *(if tail(middle) > chance {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    high
}

/// The chance that the best of so many independent standard normal values exceeds a level.
pub fn chance_of_exceeding(level: f64, hypotheses: f64) -> f64 {
    -(hypotheses * (-tail(level)).ln_1p()).exp_m1()
}

fn level(index: usize) -> f64 {
    index as f64 / LEVELS_PER_UNIT
}

/// A map's values, counted by how many of the levels 0, 0.1, ... they exceed. NaN is left out.
pub struct Histogram(Vec<usize>);

impl Histogram {
    pub fn of<T: Real>(values: &[T]) -> Self {
        let none = || vec![0; LEVELS + 1];
        let count = |run: &[T]| {
            let mut counts = none();
            for value in run.iter().filter(|value| !value.is_nan()) {
                let value = value.to_double();
                // The product's rounding must not decide for a value that lies on a level.
                let nearest = ((value * LEVELS_PER_UNIT + 0.5) as usize).min(LEVELS - 1);
                counts[nearest + usize::from(value > level(nearest))] += 1;
            }
            counts
        };
        let add = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        Self(values.par_chunks(1 << 16).map(count).reduce(none, add))
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// Each level and how many values exceed it, until both they and `threshold` are passed.
    pub fn survivors(&self, threshold: f64) -> Vec<(f64, usize)> {
        let (mut left, mut rows) = (self.total(), Vec::new());
        for (index, count) in self.0[..LEVELS].iter().enumerate() {
            left -= count;
            rows.push((level(index), left));
            if left == 0 && (level(index) > threshold || threshold == f64::INFINITY) {
                break;
            }
        }
        rows
    }
}
