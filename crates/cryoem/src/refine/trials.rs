//! From a stream of trials to batches of templates and probes.

use std::ops::RangeInclusive;

use lumex_base::{Monitor, Result};

use super::lattice::{Lattice, Point};
use super::scene::{Patch, Probe, Score};
use super::{Limits, Particle};

/// Bounds the host's lists when the shifts are many.
const MOST_PROBES: usize = 1 << 16;

pub struct Plan {
    pub lattice: Lattice,
    pub limits: Limits,
    /// The micrograph's.
    pub size: [usize; 2],
}

impl Plan {
    /// The pixels that a particle may move to.
    pub fn window(&self, particle: &Particle) -> [RangeInclusive<u32>; 2] {
        let (centre, shift) = (pixel(particle), self.limits.shift as u32);
        [0, 1].map(|axis| {
            let last = self.size[axis] as u32 - 1;
            centre[axis].saturating_sub(shift)..=last.min(centre[axis] + shift)
        })
    }
}

pub fn pixel(particle: &Particle) -> [u32; 2] {
    particle.position.map(|place| (place + 0.5) as u32)
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub particle: usize,
    pub point: Point,
    /// The pixel around which to try it; `None` for the particle's whole window.
    pub near: Option<[u32; 2]>,
}

pub struct Batcher<'a> {
    pub plan: &'a Plan,
    pub particles: &'a [Particle],
    pub scorer: &'a mut dyn Score,
    pub monitor: &'a Monitor,
}

impl Batcher<'_> {
    /// Hands each trial's patches, with their centres, to `take` in order. The monitor advances by
    /// `units` for each trial.
    pub fn evaluate(
        &mut self,
        mut trials: impl Iterator<Item = Trial>,
        units: usize,
        mut take: impl FnMut(&Trial, [u32; 2], &Patch<f64>),
    ) -> Result<()> {
        loop {
            let (mut batch, mut poses, mut probes) = (Vec::new(), Vec::new(), Vec::new());
            while batch.len() < self.scorer.capacity()
                && probes.len() < MOST_PROBES
                && let Some(trial) = trials.next()
            {
                let (start, template) = (&self.particles[trial.particle], batch.len() as u32);
                let probe = |centre| Probe { template, centre };
                match trial.near {
                    Some(centre) => probes.push(probe(centre)),
                    None => probes.extend(tiling(self.plan.window(start)).map(probe)),
                }
                poses.push(self.plan.lattice.pose(start, trial.point));
                batch.push(trial);
            }
            if batch.is_empty() {
                return Ok(());
            }
            let patches = self.scorer.score(&poses, &probes, self.monitor)?;
            for (probe, patch) in probes.iter().zip(&patches) {
                take(&batch[probe.template as usize], probe.centre, patch);
            }
            self.monitor.advance(units * batch.len())?;
        }
    }
}

/// The centres of patches that cover a window.
fn tiling([xs, ys]: [RangeInclusive<u32>; 2]) -> impl Iterator<Item = [u32; 2]> {
    (ys.step_by(3)).flat_map(move |y| xs.clone().step_by(3).map(move |x| [x + 1, y + 1]))
}
