//! Joseph's projector and its exact adjoint. Each overwrites its output.

pub mod cpu;
pub mod gpu;

use lumex_base::{Device, Elements, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use crate::scan::Scan;

/// A later axis is a ray's main axis only if the ray moves this many times as fast along it, so
/// that rounding does not decide the rays at exactly 45°.
pub const MAIN_AXIS_MARGIN: f64 = 1.0 + 1.0 / (1 << 20) as f64;
/// In voxels: a ray that stays this close to a face of the box is inside it.
pub const FACE_TOLERANCE: f64 = 1e-4;

/// A ray's samples in a second, on one core and on a GPU.
const UPRIGHT_CORE_RATE: f64 = 2e9;
const TILTED_CORE_RATE: f64 = 0.5e9;
const GPU_RATE: f64 = 1.2e12;
/// What a core takes to trace a ray, and to copy a voxel into the order that the rays read.
const RAY_SECONDS: f64 = 4e-9;
const VOXEL_SECONDS: f64 = 2e-9;

/// One pass of either operator over data that is already where it runs.
pub fn cost(scan: &Scan) -> Cost {
    let [nx, _, nz] = scan.volume.size;
    let rays = scan.panel.count() as f64;
    // About three quarters of a cube's side, as rays cut corners or miss.
    let samples = rays * 0.375 * (nx + nz) as f64;
    let core_rate = match scan.is_upright() && cpu::is_tall(scan) {
        true => UPRIGHT_CORE_RATE,
        false => TILTED_CORE_RATE,
    };
    let preparation = rays * RAY_SECONDS + scan.volume.count() as f64 * VOXEL_SECONDS;
    Cost {
        one_core_seconds: samples / core_rate + preparation,
        kernel_seconds: gpu::check_slice(scan).map_or(f64::INFINITY, |()| samples / GPU_RATE),
        transferred_bytes: 0,
    }
}

fn call_cost<T>(scan: &Scan, input: Elements, output: &[T]) -> Cost {
    Cost {
        transferred_bytes: input.bytes().len() + size_of_val(output),
        ..cost(scan)
    }
}

pub fn project<T: Real>(
    scan: &Scan,
    volume: Elements,
    projections: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let cost = call_cost(scan, volume, projections);
    run_on(device, cost, monitor, |backend| {
        monitor.begin(scan.updates());
        match backend {
            Backend::Cpu => cpu::project(scan, volume, projections, monitor),
            Backend::Gpu(gpu) => gpu::project(gpu, scan, volume, projections, monitor),
        }
    })
}

pub fn backproject<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let cost = call_cost(scan, projections, volume);
    run_on(device, cost, monitor, |backend| {
        monitor.begin(scan.updates());
        match backend {
            Backend::Cpu => cpu::backproject(scan, projections, volume, monitor),
            Backend::Gpu(gpu) => gpu::backproject(gpu, scan, projections, volume, monitor),
        }
    })
}
