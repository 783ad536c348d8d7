//! Minimising one deviance: Fisher scoring with Marquardt's damping, within bounds.
//!
//! The caller evaluates each trial, so that many searches can share one vector loop.
//! `kernels/flim/search.cuh` is the GPU's copy.

use super::linear::{Factors, Matrix, Vector, dot};
use super::problem::{MOST_COMPONENTS, MOST_PARAMETERS, Problem, Status};

const MOST_EVALUATIONS: u32 = 200;
/// A search this long is creeping along a flat valley, so single precision's resolution will do.
const CREEPING: u32 = 40;
/// At the very end, a gain of a hundredth of a standard error is good enough.
const NEGLIGIBLE: f64 = 1e-4;
const FIRST_DAMPING: f64 = 1e-3;
/// The most that a step changes `ln τ`.
const LONGEST_STEP: f64 = 1.0;
/// The most that a step takes from a component whose lifetime is free. With no photons left, that
/// lifetime could never move to where they are needed.
const LARGEST_LOSS: f64 = 0.9;

/// The deviance at a point, and its shape there.
#[derive(Debug, Clone, Copy, Default)]
pub struct Local {
    pub deviance: f64,
    /// Minus half its gradient.
    pub score: Vector,
    /// Fisher's: half its expected Hessian.
    pub information: Matrix,
}

/// How a pixel's fit ended.
pub struct Outcome<'a> {
    pub status: Status,
    pub photons: f64,
    /// `None` if it never began.
    pub search: Option<&'a Search>,
}

#[derive(Debug, Clone, Default)]
pub struct Search {
    /// The point to evaluate next, and in the end the result.
    pub trial: Vector,
    /// At the best point so far.
    pub local: Local,
    best: Vector,
    pub photons: f64,
    components: usize,
    /// A bit for each parameter that is fitted.
    free: u32,
    log_limits: [f64; 2],
    pub least_background: f64,
    /// The relative change of the deviance that is worth another step.
    resolution: f64,
    /// What the step to `trial` should gain.
    expected: f64,
    damping: f64,
    evaluations: u32,
}

/// The [`Search::resolution`] for sums in `T`.
pub fn resolution<T>() -> f64 {
    if size_of::<T>() == 4 { 1e-6 } else { 1e-10 }
}

/// A bit for each free lifetime.
pub fn free_lifetimes(problem: &Problem) -> u32 {
    let first = 1 + problem.unknowns.components;
    (problem.unknowns.free_lifetimes()).fold(0, |bits, i| bits | 1 << (first + i))
}

/// A bit for each free parameter.
pub fn free_parameters(problem: &Problem) -> u32 {
    let photons = ((1 << problem.unknowns.components) - 1) << 1;
    u32::from(problem.unknowns.background.is_nan()) | photons | free_lifetimes(problem)
}

impl Search {
    pub fn new(problem: &Problem, free: u32, start: Vector, photons: f64, resolution: f64) -> Self {
        Self {
            trial: start,
            photons,
            components: problem.unknowns.components,
            free,
            log_limits: problem.log_limits,
            resolution,
            damping: FIRST_DAMPING,
            ..Self::default()
        }
    }

    /// Takes in the trial's deviance, and chooses the next trial or ends.
    pub fn advance(&mut self, at_trial: &Local) -> Option<Status> {
        let gain = self.local.deviance - at_trial.deviance;
        if self.evaluations == 0 || gain >= 0.0 {
            (self.best, self.local) = (self.trial, *at_trial);
        }
        if self.evaluations > 0 {
            self.damping = match gain / self.expected {
                0.7.. => (self.damping / 8.0).max(self.resolution),
                0.3.. => self.damping,
                0.0.. => (self.damping * 3.0).max(1e-4),
                _ => (self.damping * 8.0).max(1e-3),
            };
        }
        self.evaluations += 1;

        let step = self.step();
        let curved = self.local.information.each_ref().map(|row| dot(row, &step));
        self.expected = 2.0 * dot(&step, &self.local.score) - dot(&step, &curved);
        self.trial = std::array::from_fn(|i| self.best[i] + step[i]);

        // The rounding of the deviance's sum, and of the model within it.
        let deviance = self.local.deviance.abs();
        let resolution = if self.evaluations > CREEPING {
            resolution::<f32>()
        } else {
            self.resolution
        };
        let model = (deviance * self.photons).sqrt() / 4.0 + 10.0 * resolution * self.photons;
        if !(self.expected + deviance).is_finite() {
            Some(Status::NotConverged)
        } else if self.expected <= resolution * (deviance + model) {
            Some(Status::Converged)
        } else {
            let is_near = self.expected < NEGLIGIBLE;
            (self.evaluations == MOST_EVALUATIONS).then_some(if is_near {
                Status::Converged
            } else {
                Status::NotConverged
            })
        }
    }

    /// The least and the greatest step of a parameter.
    fn room(&self, i: usize) -> [f64; 2] {
        let value = self.best[i];
        if i > self.components {
            self.log_limits
                .map(|limit| (limit - value).clamp(-LONGEST_STEP, LONGEST_STEP))
        } else if i > 0 && self.free >> (i + self.components) & 1 == 1 {
            [-LARGEST_LOSS * value, f64::INFINITY]
        } else if i > 0 {
            [-value, f64::INFINITY]
        } else {
            [self.least_background - value, f64::INFINITY]
        }
    }

    /// The free parameters, less those that the deviance presses against a bound.
    pub fn loose(&self) -> u32 {
        let is_held = |&i: &usize| match self.local.score[i] < 0.0 {
            true => self.room(i)[0] >= 0.0,
            false => self.room(i)[1] <= 0.0,
        };
        let held = (0..=2 * self.components).filter(is_held);
        held.fold(self.free, |loose, i| loose & !(1 << i))
    }

    /// Heads for the damped model's minimum. Each parameter that meets a bound on the way stays
    /// there, and the others head for their new minimum.
    fn step(&self) -> Vector {
        let (mut step, mut loose) = (Vector::default(), self.loose());
        let (information, mut score) = (&self.local.information, self.local.score);
        while loose != 0 {
            let way =
                Factors::new(information, loose, self.damping, self.resolution / 4.0).solve(&score);
            let (mut share, mut blocked) = (1.0, None);
            for i in (0..MOST_PARAMETERS).filter(|&i| way[i] != 0.0) {
                let bound = self.room(i)[usize::from(way[i] > 0.0)];
                let reach = (bound - step[i]) / way[i];
                if reach < share {
                    (share, blocked) = (reach.max(0.0), Some((i, bound)));
                }
            }
            step.iter_mut()
                .zip(way)
                .for_each(|(step, way)| *step += share * way);
            let Some((i, bound)) = blocked else { break };
            (step[i], loose) = (bound, loose & !(1 << i));
            // Along a straight way to the minimum, the model's slope falls in proportion.
            score.iter_mut().for_each(|score| *score *= 1.0 - share);
        }
        step
    }

    /// Of each `ln τ`: 0 if it is fixed, and infinite if the counts do not determine it.
    pub fn variances(&self) -> [f64; MOST_COMPONENTS] {
        let lifetimes = self.free >> (1 + self.components) << (1 + self.components);
        // A background at its bound is no better known for that.
        let loose = self.loose() | lifetimes | self.free & 1;
        let factors = Factors::new(&self.local.information, loose, 0.0, self.resolution / 4.0);
        std::array::from_fn(|i| {
            let (parameter, mut unit) = (1 + self.components + i, Vector::default());
            if lifetimes >> parameter & 1 == 0 {
                return 0.0;
            }
            unit[parameter] = 1.0;
            match factors.is_regular {
                true => factors.solve(&unit)[parameter],
                false => f64::INFINITY,
            }
        })
    }
}
