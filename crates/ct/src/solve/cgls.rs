//! Conjugate gradients for least squares.
//!
//! Every step has the length that lowers the residual most, so that it never rises. Under a bound,
//! voxels that it holds are left out of the direction, and a step that crosses it is projected and
//! searched along again. Without one, or while it holds no voxel, this is plain CGLS.

use lumex_base::{Element, Result};
use num_traits::Float;

use super::history::{History, Stop, require_in_range};
use super::space::Space;
use super::{Problem, passes};

pub const VOLUMES: usize = 3;

/// The best step along a direction, at most `longest`, and how much `|residual|²` would fall.
fn line_search<'a, S: Space<'a>>(
    space: &S,
    residual: &S::Vector,
    projected: &S::Vector,
    longest: f64,
) -> Result<[f64; 2]> {
    let [slope, curvature] = passes::products(space, residual, projected)?;
    require_in_range(curvature)?;
    if curvature == 0.0 {
        return Ok([0.0; 2]);
    }
    let length = (slope / curvature).clamp(0.0, longest);
    Ok([length, length * (2.0 * slope - length * curvature)])
}

pub fn run<'a, S: Space<'a>>(
    space: &S,
    problem: &Problem,
    measured: S::Vector,
    x: &mut S::Vector,
    history: &mut History,
) -> Result<()> {
    let (views, lowest) = (problem.all_views(), problem.lowest());
    let epsilon = S::Value::epsilon().to_double();
    let each = 2.0 + f64::from(problem.non_negative);
    let passes = each * problem.iterations as f64 + f64::from(problem.start.is_some());
    problem.expect_passes(passes, space.monitor());

    let mut residual = measured;
    let mut projected = space.zeros(S::length(&residual))?;
    let mut descent = space.zeros(S::length(x))?;
    let mut direction = space.zeros(S::length(x))?;
    let mut square = history.measured_square;
    if problem.start.is_some() {
        space.project(views.clone(), x, &mut projected)?;
        square = passes::add_scaled(space, &mut residual, -1.0, &projected, f64::NEG_INFINITY)?;
    }
    // Below this the updated residual no longer follows the true one.
    let rounding = epsilon * epsilon * square.max(history.measured_square);

    // The last descent's squared norm, unless the directions start afresh.
    let mut last_descent: Option<f64> = None;
    for _ in 0..problem.iterations {
        space.backproject(views.clone(), &residual, &mut descent)?;
        let descent_square = passes::free_descent(space, &mut descent, x, lowest)?;
        let beta = last_descent.map_or(0.0, |last| descent_square / last);
        passes::turn(space, &mut direction, [&descent, x], [beta, lowest])?;
        space.project(views.clone(), &direction, &mut projected)?;
        let [mut length, mut fall] = line_search(space, &residual, &projected, f64::INFINITY)?;

        let mut step = &direction;
        if problem.non_negative {
            if passes::clip_step(space, &mut descent, [&direction, x], length)? {
                step = &descent;
                space.project(views.clone(), step, &mut projected)?;
                [length, fall] = line_search(space, &residual, &projected, 1.0)?;
            } else {
                space.monitor().advance(problem.scan.updates())?;
            }
        }

        let gains = fall > 4.0 * epsilon * square;
        if gains {
            passes::add_scaled(space, x, length, step, lowest)?;
            let unbounded = f64::NEG_INFINITY;
            let next = passes::add_scaled(space, &mut residual, -length, &projected, unbounded)?;
            // The sum's own rounding can exceed the last, tiny gains.
            square = square.min(next);
        }
        if history.record(square)? {
            break;
        }
        if square <= rounding || (!gains && last_descent.is_none()) {
            history.stop = Stop::Converged;
            break;
        }
        last_descent = (gains && descent_square > 0.0).then_some(descent_square);
    }
    Ok(())
}
