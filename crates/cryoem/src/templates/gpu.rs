//! Templates on the GPU.

use std::marker::PhantomData;

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Gpu, Span};

use super::{Pose, Recipe};

pub struct Maker<'a, T>(PhantomData<&'a T>);

impl<'a, T: Real> Maker<'a, T> {
    /// Holds at most `budget` bytes once it is made, and takes all of them now.
    pub fn new(_: &'a Gpu, _: &'a Recipe, _budget: usize, _: &Monitor) -> Result<Self> {
        todo!()
    }

    /// Queues the writing of `width²` values for each pose.
    pub fn make(&mut self, _poses: &[Pose], _templates: Span<T>, _: &Monitor) -> Result<()> {
        todo!()
    }
}
