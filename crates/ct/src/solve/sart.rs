//! SIRT and OS-SART. For each subset's rows `A` and data `b` in turn,
//! `x += relaxation * A'((b - A x) / A 1) / A' 1`, where division by zero gives zero.

use std::ops::Range;

use lumex_base::Result;

use super::history::History;
use super::space::Space;
use super::subsets::Subsets;
use super::{Problem, passes};

pub const VOLUMES: usize = 3;

/// In voxels. A smaller sum of weights counts as zero, so that rounding does not decide whether a
/// grazing ray or a barely touched voxel takes part.
const NEGLIGIBLE_LENGTH: f64 = 1e-4;

pub struct Sart<'s, 'a, S: Space<'a>> {
    space: &'s S,
    problem: &'s Problem<'a>,
    subsets: &'s [Range<usize>],
    measured: S::Vector,
    /// `A 1`, for all views.
    lengths: S::Vector,
    /// `A' 1` for as many of the first subsets as memory allows. The others take turns in one more.
    coverages: Vec<S::Vector>,
    kept: usize,
    /// One subset's projections.
    rays: S::Vector,
    correction: S::Vector,
    negligible: f64,
}

impl<'s, 'a, S: Space<'a>> Sart<'s, 'a, S> {
    pub fn new(
        space: &'s S,
        problem: &'s Problem<'a>,
        subsets: &'s Subsets,
        measured: S::Vector,
    ) -> Result<Self> {
        let (volume, panel) = (&problem.scan.volume, &problem.scan.panel);
        let (count, spare) = (subsets.ranges.len(), space.spare_volumes());
        let kept = if count <= spare + 1 { count } else { spare };
        let coverages = (0..count.min(kept + 1)).map(|_| space.zeros(volume.count()));
        Ok(Self {
            space,
            problem,
            subsets: &subsets.ranges,
            measured,
            lengths: space.zeros(panel.count())?,
            coverages: coverages.collect::<Result<_>>()?,
            kept,
            rays: space.zeros(subsets.most_views() * panel.slice_count())?,
            correction: space.zeros(volume.count())?,
            negligible: NEGLIGIBLE_LENGTH * volume.spacing.into_iter().fold(f64::MAX, f64::min),
        })
    }

    fn projector_passes(&self) -> f64 {
        let count = self.subsets.len() as f64;
        let kept = self.kept as f64 / count;
        let measuring = f64::from(self.problem.needs_residuals());
        let each = 3.0 - kept + measuring * (1.0 - 1.0 / count);
        1.0 + kept + measuring / count + each * self.problem.iterations as f64
    }

    /// Leaves a subset's `(b - A x) / A 1` in `rays`, and gives its `|b - A x|²`.
    fn compare(&mut self, subset: usize, x: &S::Vector) -> Result<f64> {
        let (views, pixels) = (&self.subsets[subset], self.problem.scan.panel.slice_count());
        self.space.project(views.clone(), x, &mut self.rays)?;
        let part = views.start * pixels..views.end * pixels;
        let known = [&self.measured, &self.lengths];
        passes::misfit_per_length(self.space, part, &mut self.rays, known, self.negligible)
    }

    pub fn run(&mut self, relaxation: f64, x: &mut S::Vector, history: &mut History) -> Result<()> {
        let (space, problem) = (self.space, self.problem);
        problem.expect_passes(self.projector_passes(), space.monitor());
        passes::fill(space, &mut self.correction, 1.0)?;
        space.project(problem.all_views(), &self.correction, &mut self.lengths)?;

        let mut is_compared = false;
        for iteration in 0..problem.iterations {
            for (subset, views) in self.subsets.iter().enumerate() {
                if !std::mem::take(&mut is_compared) {
                    self.compare(subset, x)?;
                }
                space.backproject(views.clone(), &self.rays, &mut self.correction)?;
                let coverage = &mut self.coverages[subset.min(self.kept)];
                if iteration == 0 || subset >= self.kept {
                    passes::fill(space, &mut self.rays, 1.0)?;
                    space.backproject(views.clone(), &self.rays, coverage)?;
                }
                let scalars = [relaxation, self.negligible, problem.lowest()];
                passes::correct(space, x, [&self.correction, coverage], scalars)?;
            }
            if problem.needs_residuals() {
                // Backwards, so that the next iteration finds its first subset done.
                let squares = (0..self.subsets.len()).rev().map(|k| self.compare(k, x));
                if history.record(squares.sum::<Result<f64>>()?)? {
                    break;
                }
                is_compared = true;
            }
        }
        Ok(())
    }
}
