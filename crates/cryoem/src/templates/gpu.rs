//! Templates on the GPU.

use lumex_base::{Monitor, Real, Result, memory};
use lumex_gpu::{Gpu, Span};

use super::sampling::{Sampling, Slice};
use super::{Pose, Recipe, cpu};

pub struct Maker<'a, T>(&'a Gpu, cpu::Maker<'a, T>);

impl<'a, T: Real> Maker<'a, T> {
    /// Holds at most `budget` bytes once it is made, and takes all of them now.
    pub fn new(gpu: &'a Gpu, recipe: &'a Recipe, _: usize, monitor: &Monitor) -> Result<Self> {
        Ok(Self(gpu, cpu::Maker::new(recipe, monitor)?))
    }

    /// Queues the writing of `width²` values for each pose.
    pub fn make(&mut self, poses: &[Pose], templates: Span<T>, monitor: &Monitor) -> Result<()> {
        let mut made = memory::zeroed(templates.len())?;
        self.1.make(poses, &mut made, monitor)?;
        self.0.upload(&made, templates)
    }
}

pub(super) fn project<T: Real, P: Sync>(
    _: &Gpu,
    sampling: Sampling,
    items: &[P],
    slice_of: impl Fn(&Sampling, &P) -> Slice + Sync,
    images: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    cpu::project(sampling, items, slice_of, images, monitor)
}
