#![allow(unused_variables)]
use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::Gpu;

use super::Plan;
use crate::motion::Motion;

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
    todo!()
}
