//! Voxel-driven back-projection: each voxel gains the panel's value where it projects.

pub mod cpu;
pub mod gpu;

use lumex_base::{Device, Elements, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use crate::motion::Motion;
use crate::scan::Scan;

/// A voxel whose `w` is not above this gains nothing: it is behind the source, or so near its plane
/// that rounding would decide.
const LEAST_DEPTH: f64 = 1e-5;

/// Updates a second in single, on one core and on a GPU.
const UPRIGHT_RATES: [f64; 2] = [2.5e9, 1.2e12];
const TILTED_RATES: [f64; 2] = [1e9, 0.8e12];
const MOVING_RATES: [f64; 2] = [0.6e9, 0.2e12];

pub(crate) fn cost<T: Real>(scan: &Scan, motion: Option<&Motion>, projections: Elements) -> Cost {
    let [on_core, on_gpu] = match motion {
        Some(_) => MOVING_RATES,
        None if scan.is_upright() => UPRIGHT_RATES,
        None => TILTED_RATES,
    };
    let updates = scan.updates() as f64 * (size_of::<T>() / 4) as f64;
    let inputs = projections.bytes().len() + motion.map_or(0, |motion| motion.field.bytes().len());
    Cost {
        one_core_seconds: updates / on_core,
        kernel_seconds: updates / on_gpu,
        transferred_bytes: inputs + scan.volume.count() * size_of::<T>(),
    }
}

/// The plain sum over views, without FDK's weights.
pub fn run<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let cost = cost::<T>(scan, None, projections);
    run_on(device, cost, monitor, |backend| {
        monitor.begin(scan.updates());
        match backend {
            Backend::Cpu => cpu::run(scan, projections, volume, monitor),
            Backend::Gpu(gpu) => gpu::run(gpu, scan, projections, volume, monitor),
        }
    })
}
