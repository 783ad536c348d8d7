//! The inputs on which a gridder is least accurate.

use fearless_simd::Level;
use lumex_base::{Monitor, Precision, Real};
use num_complex::Complex64;

use super::case::{Case, adjoint, assert_within, error, forward, narrow_complex};
use crate::field::Field;
use crate::gridder::cpu::Gridder;
use crate::gridder::scheme::Scheme;
use crate::gridder::{Source, window};

/// A gridder for each window that could be chosen, with no more oversampling than it asks for.
fn gridders<T: Real>(case: &Case, epsilon: f64) -> impl Iterator<Item = Gridder<'static, T>> {
    let axes = if case.gridder::<T>(epsilon).scheme().depth == 1 {
        2
    } else {
        3
    };
    (window::candidates(epsilon, Precision::of(T::CLASS), axes).into_iter()).map(move |window| {
        let problem = case.problem(epsilon);
        let misfit = |scheme: &Scheme| f64::from(scheme.window != window);
        let scheme = Scheme::choose(&problem, lumex_lanes::fft::good_length, misfit).unwrap();
        let scheme = Scheme {
            grid: case.field.size.map(|n| tightest(n, window.oversampling)),
            ..scheme
        };
        Gridder::with_scheme(problem, scheme, Level::new(), &Monitor::default()).unwrap()
    })
}

fn tightest(pixels: usize, oversampling: f64) -> usize {
    let is_smooth = |&length: &usize| 30_u128.pow(10).is_multiple_of(length as u128);
    ((pixels as f64 * oversampling).ceil() as usize..)
        .find(is_smooth)
        .unwrap()
}

/// Holds each sample to epsilon by itself, as if it were the only one, or all shared its offsets.
fn check_corner<T: Real>(most_w: f64, digits: i32) {
    let mut case = Case::random(
        Field::centred([120, 100], [2e-3, 3e-3]),
        2000,
        0.5,
        most_w,
        20,
    );
    case.image.fill(0.0);
    case.image[0] = 1.0;
    let expected = case.direct_forward(&case.image);
    for epsilon in (1..=digits).map(|digit| 10_f64.powi(-digit)) {
        for mut gridder in gridders::<T>(&case, epsilon) {
            let found = forward(&mut gridder, &case.image, expected.len());
            let errors = found.iter().zip(&expected).map(|(a, b)| (a - b).norm());
            let worst = errors.fold(0.0, f64::max);
            assert!(worst <= epsilon, "{worst:e} with {:?}", gridder.scheme());
        }
    }
}

#[test]
fn a_source_in_the_corner_at_every_decade_with_every_window() {
    for most_w in [0.0, 100.0] {
        check_corner::<f32>(most_w, 5);
        check_corner::<f64>(most_w, 12);
    }
}

#[test]
fn one_visibility_at_every_decade() {
    for seed in 0..3 {
        let mut case = Case::random(Field::centred([40, 31], [5e-3, 8e-3]), 2, 0.5, 300.0, seed);
        case.vis[1..].fill(Complex64::ZERO);
        for epsilon in (1..=12).map(|digit| 10_f64.powi(-digit)) {
            assert_within(case.errors(&mut case.gridder::<f64>(epsilon)), epsilon);
            let epsilon = epsilon.max(1e-5);
            assert_within(case.errors(&mut case.gridder::<f32>(epsilon)), epsilon);
        }
    }
}

/// A few samples, repeated in turn until there are four million, within a few cells.
fn check_repeats<T: Real>(distinct: usize, most_w: f64, epsilon: f64) {
    let mut case = Case::random(
        Field::centred([24, 17], [0.01, 0.013]),
        distinct,
        0.03,
        most_w,
        21,
    );
    (case.channels, case.vis) = (vec![1.0], vec![Complex64::new(0.75, 0.5); distinct]);
    let repeats = 4_000_000 / distinct;
    let sums: Vec<_> = case
        .vis
        .iter()
        .map(|value| value * repeats as f64)
        .collect();
    let expected = case.direct_adjoint(&sums);
    case.channels = vec![1.0; repeats];
    let vis = narrow_complex::<T>(&case.vis).repeat(repeats);
    let found = adjoint(&mut case.gridder(epsilon), Source::Plain(&vis));
    assert_within([error(&found, &expected)], epsilon);
}

#[test]
fn four_million_repeated_samples() {
    check_repeats::<f32>(1, 10.0, 1e-5);
    check_repeats::<f32>(5, 10.0, 1e-5);
    check_repeats::<f64>(1, 10.0, 1e-12);
}
