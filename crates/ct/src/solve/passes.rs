//! The solvers' element-wise work, each fused into one sweep. `kernels/ct/vectors.cu` has the same
//! under the same names.

use std::ops::Range;

use lumex_base::{Element, Real, Result};
use num_traits::Float;

use super::space::{Pass, Space};

const NO_SUMS: [f64; 2] = [0.0; 2];

fn product<T: Real>(a: T, b: T) -> f64 {
    a.to_double() * b.to_double()
}

/// Keeps NaN, so that an overflow is noticed.
#[inline(always)]
pub fn at_least<T: Real>(value: T, lowest: T) -> T {
    if value < lowest { lowest } else { value }
}

/// A sum of weights up to `negligible` is rounding, and dividing by it gives 0.
fn normalised<T: Real>(value: T, sum: T, negligible: T) -> T {
    if sum > negligible {
        value / sum
    } else {
        T::zero()
    }
}

/// 0 for a move that would take a voxel off its bound and below it.
fn allowed<T: Real>(movement: T, x: T, lowest: T) -> T {
    if x <= lowest && movement < T::zero() {
        T::zero()
    } else {
        movement
    }
}

fn pass<'v, V, const WRITTEN: usize, const READ: usize>(
    name: &'static str,
    part: Range<usize>,
    written: [&'v mut V; WRITTEN],
    read: [&'v V; READ],
    given: &[f64],
) -> Pass<'v, V, WRITTEN, READ> {
    let mut scalars = [0.0; 3];
    scalars[..given.len()].copy_from_slice(given);
    Pass {
        name,
        scalars,
        written,
        read,
        part,
    }
}

/// The sum of the values, and that of their squares.
pub fn totals<'a, S: Space<'a>>(space: &S, a: &S::Vector) -> Result<[f64; 2]> {
    let pass = pass("totals", 0..S::length(a), [], [a], &[]);
    space.sweep(pass, |[], [a], _| [a.to_double(), product(a, a)])
}

/// `[a·b, b·b]`.
pub fn products<'a, S: Space<'a>>(space: &S, a: &S::Vector, b: &S::Vector) -> Result<[f64; 2]> {
    let pass = pass("products", 0..S::length(a), [], [a, b], &[]);
    space.sweep(pass, |[], [a, b], _| [product(a, b), product(b, b)])
}

pub fn fill<'a, S: Space<'a>>(space: &S, a: &mut S::Vector, value: f64) -> Result<()> {
    let pass = pass("fill", 0..S::length(a), [a], [], &[value]);
    let sums = space.sweep(pass, |[a], [], [value, ..]| {
        *a = value;
        NO_SUMS
    });
    sums.map(drop)
}

pub fn raise_to<'a, S: Space<'a>>(space: &S, a: &mut S::Vector, lowest: f64) -> Result<()> {
    let pass = pass("raise_to", 0..S::length(a), [a], [], &[lowest]);
    let sums = space.sweep(pass, |[a], [], [lowest, ..]| {
        *a = at_least(*a, lowest);
        NO_SUMS
    });
    sums.map(drop)
}

/// `a = max(a + factor * b, lowest)`; gives `|a|²`.
pub fn add_scaled<'a, S: Space<'a>>(
    space: &S,
    a: &mut S::Vector,
    factor: f64,
    b: &S::Vector,
    lowest: f64,
) -> Result<f64> {
    let pass = pass("add_scaled", 0..S::length(a), [a], [b], &[factor, lowest]);
    let sums = space.sweep(pass, |[a], [b], [factor, lowest, _]| {
        *a = at_least(*a + factor * b, lowest);
        [product(*a, *a), 0.0]
    });
    Ok(sums?[0])
}

/// `projected = measured - projected`; gives its squared norm.
pub fn misfit<'a, S: Space<'a>>(
    space: &S,
    projected: &mut S::Vector,
    measured: &S::Vector,
) -> Result<f64> {
    let pass = pass(
        "misfit",
        0..S::length(measured),
        [projected],
        [measured],
        &[],
    );
    let sums = space.sweep(pass, |[projected], [measured], _| {
        *projected = measured - *projected;
        [product(*projected, *projected), 0.0]
    });
    Ok(sums?[0])
}

/// As [`misfit`] for a part of the rays, but leaves it divided by their lengths.
pub fn misfit_per_length<'a, S: Space<'a>>(
    space: &S,
    part: Range<usize>,
    projected: &mut S::Vector,
    [measured, lengths]: [&S::Vector; 2],
    negligible: f64,
) -> Result<f64> {
    let pass = pass(
        "misfit_per_length",
        part,
        [projected],
        [measured, lengths],
        &[negligible],
    );
    let sums = space.sweep(pass, |[projected], [measured, length], [negligible, ..]| {
        let misfit = measured - *projected;
        *projected = normalised(misfit, length, negligible);
        [product(misfit, misfit), 0.0]
    });
    Ok(sums?[0])
}

/// `x = max(x + relaxation * correction / coverage, lowest)`.
pub fn correct<'a, S: Space<'a>>(
    space: &S,
    x: &mut S::Vector,
    [correction, coverage]: [&S::Vector; 2],
    [relaxation, negligible, lowest]: [f64; 3],
) -> Result<()> {
    let scalars = [relaxation, negligible, lowest];
    let pass = pass(
        "correct",
        0..S::length(x),
        [x],
        [correction, coverage],
        &scalars,
    );
    let sums = space.sweep(
        pass,
        |[x], [correction, coverage], [relaxation, negligible, lowest]| {
            *x = at_least(
                *x + relaxation * normalised(correction, coverage, negligible),
                lowest,
            );
            NO_SUMS
        },
    );
    sums.map(drop)
}

/// Zeroes the descent of voxels that their bound holds; gives the squared norm of the rest.
pub fn free_descent<'a, S: Space<'a>>(
    space: &S,
    descent: &mut S::Vector,
    x: &S::Vector,
    lowest: f64,
) -> Result<f64> {
    let pass = pass("free_descent", 0..S::length(x), [descent], [x], &[lowest]);
    let sums = space.sweep(pass, |[descent], [x], [lowest, ..]| {
        *descent = allowed(*descent, x, lowest);
        [product(*descent, *descent), 0.0]
    });
    Ok(sums?[0])
}

/// `direction = descent + beta * direction`, or 0 where the bound forbids that.
pub fn turn<'a, S: Space<'a>>(
    space: &S,
    direction: &mut S::Vector,
    [descent, x]: [&S::Vector; 2],
    [beta, lowest]: [f64; 2],
) -> Result<()> {
    let pass = pass(
        "turn",
        0..S::length(x),
        [direction],
        [descent, x],
        &[beta, lowest],
    );
    let sums = space.sweep(pass, |[direction], [descent, x], [beta, lowest, _]| {
        *direction = allowed(descent + beta * *direction, x, lowest);
        NO_SUMS
    });
    sums.map(drop)
}

/// `step = max(alpha * direction, -x)`; says whether any voxel was cut short.
pub fn clip_step<'a, S: Space<'a>>(
    space: &S,
    step: &mut S::Vector,
    [direction, x]: [&S::Vector; 2],
    alpha: f64,
) -> Result<bool> {
    let pass = pass(
        "clip_step",
        0..S::length(x),
        [step],
        [direction, x],
        &[alpha],
    );
    let sums = space.sweep(pass, |[step], [direction, x], [alpha, ..]| {
        let whole = alpha * direction;
        *step = at_least(whole, -x);
        [f64::from(whole < -x), 0.0]
    });
    Ok(sums?[0] > 0.0)
}

/// `a = 1 / max(a, lowest)`.
pub fn invert<'a, S: Space<'a>>(space: &S, a: &mut S::Vector, lowest: f64) -> Result<()> {
    let pass = pass("invert", 0..S::length(a), [a], [], &[lowest]);
    let sums = space.sweep(pass, |[a], [], [lowest, ..]| {
        *a = Float::recip(at_least(*a, lowest));
        NO_SUMS
    });
    sums.map(drop)
}

/// With `w = steps * descent`, moves `point` towards `x + w` and `drift` towards `w`, by their
/// shares. `descent` becomes `point + gain * drift`.
pub fn extrapolate<'a, S: Space<'a>>(
    space: &S,
    [descent, point, drift]: [&mut S::Vector; 3],
    [x, steps]: [&S::Vector; 2],
    [point_share, drift_share, gain]: [f64; 3],
) -> Result<()> {
    let scalars = [point_share, drift_share, gain];
    let pass = pass(
        "extrapolate",
        0..S::length(x),
        [descent, point, drift],
        [x, steps],
        &scalars,
    );
    let sums = space.sweep(pass, |[descent, point, drift], [x, step], scalars| {
        let ([point_share, drift_share, gain], w) = (scalars, step * *descent);
        *point = *point + point_share * (x + w - *point);
        *drift = *drift + drift_share * (w - *drift);
        *descent = *point + gain * *drift;
        NO_SUMS
    });
    sums.map(drop)
}
