//! FDK on the GPU: each batch of views is filtered and back-projected while the next is uploaded.

mod ramp;

use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::Gpu;

use super::{Plan, require_finite};
use crate::batches::{Feed, Needs, Queue, Split, for_each_slab};
use crate::motion::Motion;
use crate::voxel::gpu::{Follower, Smearer};
use ramp::Ramp;

/// Overwrites `volume`, and finds NaN or Inf in the projections by itself.
pub fn run<T: Real>(
    gpu: &Gpu,
    plan: &Plan,
    motion: Option<&Motion>,
    projections: Elements,
    volume: &mut [T],
    exact: bool,
    monitor: &Monitor,
) -> Result<()> {
    let (scan, pixels) = (&plan.filtered, plan.scan.panel.slice_count());
    let (queue, smearer) = (Queue::new(gpu, monitor), Smearer::new(gpu, scan, true)?);
    let mut needs = Needs {
        fixed: 0,
        slice: scan.volume.slice_count() * size_of::<T>(),
        view: Feed::bytes_each(projections, pixels),
    };
    Ramp::<T>::add_needs(plan, &mut needs);
    if let Some(motion) = motion {
        Follower::<T>::add_needs(gpu, scan, motion, exact, &mut needs)?;
    }
    let split = Split::ideal(scan).shrunk(needs, gpu.available_memory()?)?;
    let feed = Feed::new(gpu, projections, pixels, split.views)?;
    let ramp = Ramp::new(gpu, plan, split.views)?;
    for_each_slab(&queue, scan, split, volume, |slab| {
        let follower =
            motion.map(|motion| Follower::new(gpu, &smearer, motion, (split, &slab.slices), exact));
        let follower = follower.transpose()?;
        feed.run(0..scan.views.len(), |arrival| {
            let filtered = ramp.filter(&arrival)?;
            match &follower {
                Some(follower) => follower.add(&queue, &arrival.range, filtered, slab),
                None => smearer.add(&queue, &arrival.range, filtered, slab),
            }
        })?;
        require_finite(ramp.saw_only_finite()?)
    })
}
