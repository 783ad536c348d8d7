#![allow(unused_variables)]
use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::Gpu;

use crate::scan::Scan;

pub fn run<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    exact: bool,
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}
