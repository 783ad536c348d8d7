//! Decays and statistics of labelled regions.

mod cpu;
mod gpu;
mod labels;
mod statistics;

use lumex_base::{Device, Monitor, Result};
use lumex_gpu::{Backend, Cost, run_on};

pub use labels::Labels;
pub use statistics::Statistics;

use crate::decays::Cube;

/// Seconds for one count: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_COUNT: f64 = 0.3e-9;
const GPU_SECONDS_PER_COUNT: f64 = 0.05e-9;

/// Sums the finite counts of each region into `sums`, regions × bins.
pub fn sum_decays(
    cube: Cube,
    labels: &Labels,
    sums: &mut [f64],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let counts = cube.shape.elements();
    let cost = Cost {
        one_core_seconds: counts as f64 * CORE_SECONDS_PER_COUNT,
        kernel_seconds: counts as f64 * GPU_SECONDS_PER_COUNT,
        transferred_bytes: cube.elements.bytes().len() + size_of_val(sums),
    };
    run_on(device, cost, monitor, |backend| {
        monitor.begin(counts);
        sums.fill(0.0);
        match backend {
            _ if sums.is_empty() => Ok(()),
            Backend::Cpu => cpu::add_decays(cube, labels, sums, monitor),
            Backend::Gpu(gpu) => gpu::add_decays(gpu, cube, labels, sums, monitor),
        }
    })
}
