//! Minimises `|b - A x|² / 2 + lambda * sum(|grad x|) * voxel volume`, where `grad` takes forward
//! differences in mm, and is zero across the volume's far faces.
//!
//! The method is Nien and Fessler's relaxed linearised augmented Lagrangian, without the subsets
//! that make it diverge on sparse scans. An iteration takes one pass of each projector, as FISTA's
//! does, but gets about twice as far. `A'A 1` bounds `A'A`, and so gives each voxel its step.
//! Between the passes the volume is denoised by projected gradients on the dual, which go on from
//! where they last stopped.

mod weight;

use std::f64::consts::PI;

use lumex_base::Result;

use super::history::History;
use super::space::Space;
use super::{Problem, passes};
use crate::grid::Grid;

pub const VOLUMES: usize = 8;

const OVER_RELAXATION: f64 = 1.9;
/// The penalty falls from 1 to this. Below it, denoising would need ever more steps.
const LEAST_PENALTY: f64 = 0.04;
const DENOISING_STEPS: usize = 10;
/// Of the dual's gradient steps, which converge below 2.
const DUAL_STEP: f64 = 1.9;
/// Relative to the mean of `A'A 1`, so that voxels which no ray meets have finite steps.
const LEAST_CURVATURE: f64 = 0.01;

/// Denoising: the `x` from `lowest` up that minimises
/// `sum((x - target)² / (2 * reach * steps)) + radius * sum(|grad x|)`.
pub struct Smoothing<'v, V> {
    pub target: &'v V,
    pub steps: &'v V,
    pub size: [usize; 3],
    /// One over the spacing, or 0 along an axis of one voxel.
    pub slopes: [f64; 3],
    pub reach: f64,
    pub radius: f64,
    pub lowest: f64,
}

impl<V> Smoothing<'_, V> {
    /// The dual's step where `steps` is 1.
    pub fn rate(&self) -> f64 {
        match self.slopes.iter().map(|slope| 4.0 * slope * slope).sum() {
            0.0 => 0.0,
            norm => DUAL_STEP / (norm * self.reach),
        }
    }
}

fn slopes(grid: &Grid) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(grid.size[axis] > 1) / grid.spacing[axis])
}

fn penalty(iteration: usize) -> f64 {
    if iteration == 0 {
        return 1.0;
    }
    let angle = PI / (OVER_RELAXATION * (iteration + 1) as f64);
    (angle * (1.0 - angle * angle / 4.0).sqrt()).max(LEAST_PENALTY)
}

/// The shares and the gain of [`passes::extrapolate`].
fn extrapolation(iteration: usize) -> [f64; 3] {
    let Some(last) = iteration.checked_sub(1).map(penalty) else {
        return [1.0, 1.0, 0.0];
    };
    let drift_share = OVER_RELAXATION * last / (1.0 + last);
    [OVER_RELAXATION, drift_share, 1.0 / penalty(iteration) - 1.0]
}

/// Gives the weight that it used.
pub fn run<'a, S: Space<'a>>(
    space: &S,
    problem: &Problem,
    lambda: Option<f64>,
    measured: &S::Vector,
    x: &mut S::Vector,
    history: &mut History,
) -> Result<f64> {
    let (views, grid) = (problem.all_views(), &problem.scan.volume);
    let extra = f64::from(problem.start.is_some()) + f64::from(problem.needs_residuals());
    problem.expect_passes(
        2.0 * problem.iterations as f64 + 1.0 + extra,
        space.monitor(),
    );
    let volume = || space.zeros(grid.count());
    let (mut steps, mut target) = (volume()?, volume()?);
    let (mut point, mut drift) = (volume()?, volume()?);
    let mut dual = [volume()?, volume()?, volume()?];
    let mut rays = space.zeros(S::length(measured))?;

    passes::fill(space, &mut target, 1.0)?;
    space.project(views.clone(), &target, &mut rays)?;
    space.backproject(views.clone(), &rays, &mut steps)?;
    let means = passes::totals(space, &rays)?.map(|sum| sum / grid.count() as f64);
    let [coverage, curvature] = means;
    // If every ray misses, any step will do.
    let least = if curvature > 0.0 {
        LEAST_CURVATURE * curvature
    } else {
        1.0
    };
    passes::invert(space, &mut steps, least)?;
    let lambda =
        lambda.unwrap_or_else(|| weight::suggest(problem, history.measured_square, coverage));

    match problem.start {
        Some(_) => space.project(views.clone(), x, &mut rays)?,
        None => passes::fill(space, &mut rays, 0.0)?,
    }
    passes::misfit(space, &mut rays, measured)?;
    for iteration in 0..problem.iterations {
        space.backproject(views.clone(), &rays, &mut target)?;
        let moved = [&mut target, &mut point, &mut drift];
        passes::extrapolate(space, moved, [x, &steps], extrapolation(iteration))?;
        let smoothing = Smoothing {
            target: &target,
            steps: &steps,
            size: grid.size,
            slopes: slopes(grid),
            reach: 1.0 / penalty(iteration),
            radius: lambda * grid.spacing.iter().product::<f64>(),
            lowest: problem.lowest(),
        };
        space.smooth(&smoothing, &dual, x)?;
        for _ in 0..DENOISING_STEPS {
            space.raise_dual(&smoothing, x, &mut dual)?;
            space.smooth(&smoothing, &dual, x)?;
        }

        if iteration + 1 == problem.iterations && !problem.needs_residuals() {
            break;
        }
        space.project(views.clone(), x, &mut rays)?;
        if history.record(passes::misfit(space, &mut rays, measured)?)? {
            break;
        }
    }
    Ok(lambda)
}
