//! Voxel-driven back-projection: each voxel gains the panel's value where it projects.

pub mod cpu;
pub mod gpu;

use lumex_base::{Device, Elements, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use crate::scan::Scan;

/// The plain sum over views, without FDK's weights.
pub fn run<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    exact: bool,
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let cost = Cost {
        one_core_seconds: scan.updates() as f64 / 1e9,
        kernel_seconds: scan.updates() as f64 / 1e12,
        transferred_bytes: projections.bytes().len() + size_of_val(volume),
    };
    run_on(device, cost, monitor, |backend| {
        monitor.begin(scan.updates());
        match backend {
            Backend::Cpu => cpu::run(scan, projections, volume, monitor),
            Backend::Gpu(gpu) => gpu::run(gpu, scan, projections, volume, exact, monitor),
        }
    })
}
