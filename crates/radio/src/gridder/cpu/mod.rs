//! The gridder on the CPU.
//!
//! The adjoint takes these steps, and the forward direction takes their transposes backwards. No
//! step shares an output between threads, so results do not depend on their number.
//!
//! | Step | A task | Module |
//! |---|---|---|
//! | Order and turn the values | A run of samples | `values` |
//! | For each group of planes, spread | A block: a tile, or part of a crowded one | `spread` |
//! | For each plane, add the blocks and transform along v | A strip that is not empty | `strips` |
//! | Transform along u, and add with the phase screen | A bundle of the image's lines | `bundles` |
//! | Correct for the window | The same | `pixels` |

mod axis;
mod blocks;
mod bundles;
mod cost;
mod gather;
mod pixels;
mod plan;
mod sort;
mod spread;
mod stack;
mod stencil;
mod storage;
mod strips;
mod values;

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result, memory};
use num_complex::Complex;
use rayon::prelude::*;

use super::scheme::Scheme;
use super::{PROGRESS, Problem, Source};
use crate::field::Factor;
pub use cost::one_core_seconds;
use plan::Plan;
use stack::Stack;
use storage::Scattered;

/// The samples in a task that only moves their values.
const TASK_LENGTH: usize = 1 << 12;

/// Every output is overwritten. There may be no samples.
pub struct Gridder<'a, T: Real> {
    problem: Problem<'a, T>,
    plan: Plan<T>,
    stack: Stack<T>,
    /// Of the sorted samples.
    values: Vec<Complex<T>>,
    /// Likewise, once `normal` has needed them.
    weights: Option<Vec<f64>>,
    bundles: Vec<T>,
}

impl<'a, T: Real> Gridder<'a, T> {
    pub fn new(problem: Problem<'a, T>, monitor: &Monitor) -> Result<Self> {
        let scheme = cost::cheapest(&problem)?;
        Self::with_scheme(problem, scheme, Level::new(), monitor)
    }

    pub(super) fn with_scheme(
        problem: Problem<'a, T>,
        scheme: Scheme,
        level: Level,
        monitor: &Monitor,
    ) -> Result<Self> {
        let plan = Plan::new(level, &problem.baselines, scheme, monitor)?;
        let stack = Stack::new(&plan, monitor)?;
        monitor.advance(PROGRESS)?;
        Ok(Self {
            problem,
            stack,
            values: memory::zeroed(plan.samples.len())?,
            weights: None,
            bundles: memory::zeroed(plan.pixels.bundles * plan.pixels.bundle_length())?,
            plan,
        })
    }

    pub fn scheme(&self) -> &Scheme {
        &self.plan.scheme
    }

    pub fn forward(
        &mut self,
        image: &[T],
        vis: &mut [Complex<T>],
        monitor: &Monitor,
    ) -> Result<()> {
        assert_eq!(vis.len(), self.values.len());
        self.gather_values(image, monitor)?;
        let (level, vis) = (self.plan.level, &Scattered::new(vis));
        let tasks = self.values.par_chunks_mut(TASK_LENGTH);
        (tasks.zip(self.plan.samples.par_chunks(TASK_LENGTH))).try_for_each(|(values, samples)| {
            // SAFETY: each task has its own samples.
            dispatch!(level, simd => unsafe { values::export(simd, samples, values, vis) });
            monitor.check()
        })
    }

    pub fn adjoint(&mut self, source: Source<T>, image: &mut [T], monitor: &Monitor) -> Result<()> {
        let (level, problem) = (
            self.plan.level,
            (&self.problem, self.plan.scheme.unit_source_nu()),
        );
        let tasks = self.values.par_chunks_mut(TASK_LENGTH);
        (tasks.zip(self.plan.samples.par_chunks(TASK_LENGTH))).try_for_each(
            |(values, samples)| {
                dispatch!(level, simd => values::import(simd, problem, source, samples, values));
                monitor.check()
            },
        )?;
        let factor = match source {
            Source::UnitSource => Factor::One,
            _ => self.problem.field.factor,
        };
        self.spread_values(factor, image, monitor)
    }

    /// AᴴWA, which counts as two applications.
    pub fn normal(&mut self, image: &[T], result: &mut [T], monitor: &Monitor) -> Result<()> {
        self.gather_values(image, monitor)?;
        let weights = match &mut self.weights {
            Some(weights) => weights,
            unknown => {
                let mut weights = memory::zeroed(self.values.len())?;
                (weights
                    .par_iter_mut()
                    .zip(&self.plan.samples)
                    .with_min_len(TASK_LENGTH))
                .for_each(|(weight, sample)| *weight = values::weight_of(&self.problem, sample));
                unknown.insert(weights)
            }
        };
        (weights
            .par_chunks(TASK_LENGTH)
            .zip(self.values.par_chunks_mut(TASK_LENGTH)))
        .for_each(|(weights, values)| values::reweigh(weights, values));
        self.spread_values(self.problem.field.factor, result, monitor)
    }

    fn gather_values(&mut self, image: &[T], monitor: &Monitor) -> Result<()> {
        assert_eq!(image.len(), self.problem.field.pixels());
        let (level, pixels, factor) = (
            self.plan.level,
            &self.plan.pixels,
            self.problem.field.factor,
        );
        let length = pixels.bundle_length();
        let tasks = image
            .par_chunks(length)
            .zip(self.bundles.par_chunks_mut(length));
        tasks
            .enumerate()
            .try_for_each(|(number, (lines, bundle))| {
                dispatch!(level, simd => pixels.import(simd, number, factor, lines, bundle));
                monitor.check()
            })?;
        clear(&mut self.values);
        (self.stack).forward(&self.plan, &self.bundles, &mut self.values, monitor)
    }

    fn spread_values(&mut self, factor: Factor, image: &mut [T], monitor: &Monitor) -> Result<()> {
        assert_eq!(image.len(), self.problem.field.pixels());
        clear(&mut self.bundles);
        (self.stack).adjoint(&self.plan, &self.values, &mut self.bundles, monitor)?;
        let (level, pixels) = (self.plan.level, &self.plan.pixels);
        let length = pixels.bundle_length();
        let tasks = image
            .par_chunks_mut(length)
            .zip(self.bundles.par_chunks_mut(length));
        tasks.enumerate().try_for_each(|(number, (lines, bundle))| {
            dispatch!(level, simd => pixels.export(simd, number, factor, bundle, lines));
            monitor.check()
        })
    }
}

fn clear<T: bytemuck::Zeroable + Send>(values: &mut [T]) {
    (values.par_chunks_mut((2 << 20) / size_of::<T>())).for_each(bytemuck::fill_zeroes);
}
