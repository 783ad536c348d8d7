//! What the unit tests share: seeded properties and direct sums.

use std::f64::consts::E;

use proptest::test_runner::{Config, RngSeed};

use crate::design::{Order, coefficients};
use crate::lines::Padding;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// `h[0..]` to where it no longer counts, from the 16 coefficients rather than the sections.
fn half_kernel(sigma: f64, order: Order) -> Vec<f64> {
    let c = coefficients(sigma, order).unwrap();
    let mut kernel = Vec::<f64>::new();
    for n in 0..(25.0 * sigma) as usize {
        let feedback: f64 = kernel.iter().rev().zip(&c[..4]).map(|(h, a)| h * a).sum();
        kernel.push(c[4..8].get(n).unwrap_or(&0.0) - feedback);
    }
    kernel
}

/// Convolves the lines of a column-major array whose samples lie `stride` apart.
pub fn convolve(
    values: &[f64],
    [stride, length]: [usize; 2],
    sigma: f64,
    order: Order,
    padding: Padding,
) -> Vec<f64> {
    let kernel = half_kernel(sigma, order);
    let parity = if order == Order::First { -1.0 } else { 1.0 };
    let result = |index: usize| {
        let (own, length) = ((index / stride % length) as isize, length as isize);
        let sample = |position: isize| {
            let folded = position.rem_euclid(2 * length);
            let position = match padding {
                Padding::Zero if !(0..length).contains(&position) => return 0.0,
                Padding::Symmetric => folded.min(2 * length - 1 - folded),
                _ => position.clamp(0, length - 1),
            };
            values[index.wrapping_add_signed((position - own) * stride as isize)]
        };
        let sides = (1..)
            .zip(&kernel[1..])
            .map(|(n, h)| h * (sample(own - n) + parity * sample(own + n)));
        kernel[0] * sample(own) + sides.sum::<f64>()
    };
    (0..values.len()).map(result).collect()
}

/// The score of a grey image, plane by plane.
pub fn score(image: &[u8], [height, width]: [usize; 2], sigma: f64) -> Vec<f64> {
    let mut scores = vec![0.0; image.len()];
    for k in 0..128 {
        let plane: Vec<_> = image
            .iter()
            .map(|&v| f64::from(f64::from(v) <= 2.0 * f64::from(k) + 1.01))
            .collect();
        let term = |down, across| {
            let halfway = convolve(&plane, [1, height], sigma, down, Padding::Replicate);
            convolve(&halfway, [height, width], sigma, across, Padding::Replicate)
        };
        let terms = term(Order::Smooth, Order::Second)
            .into_iter()
            .zip(term(Order::Second, Order::Smooth));
        for (score, (a, b)) in scores.iter_mut().zip(terms) {
            *score += E * sigma * sigma * (a + b).abs();
        }
    }
    scores
}

pub fn largest_difference(actual: &[f32], expected: &[f64]) -> f64 {
    let differences = actual
        .iter()
        .zip(expected)
        .map(|(&a, b)| (f64::from(a) - b).abs());
    differences.max_by(f64::total_cmp).unwrap()
}
