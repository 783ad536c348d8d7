//! Templates on the CPU.

use std::marker::PhantomData;

use lumex_base::{Monitor, Real, Result};

use super::{Pose, Recipe};

pub struct Maker<'a, T>(PhantomData<&'a T>);

impl<'a, T: Real> Maker<'a, T> {
    pub fn new(_recipe: &'a Recipe, _monitor: &Monitor) -> Result<Self> {
        todo!()
    }

    /// Writes `width²` values for each pose, on all threads.
    pub fn make(&mut self, _poses: &[Pose], _templates: &mut [T], _: &Monitor) -> Result<()> {
        todo!()
    }
}
