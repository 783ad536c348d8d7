//! The GPU back end, a thread to a voxel.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::ct::PHANTOM;

use super::{Plan, SURFACE, Shape};
use crate::bands::Bands;

/// Keeps a launch short even if every ellipsoid's surface cuts every voxel.
const LAUNCH_RUNS: usize = 1 << 31;

/// Mirrors `Drawing` in `phantom.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    voxels: Ptr<T>,
    shapes: Ptr<Shape>,
    first: usize,
    count: usize,
    surface: f64,
    size: [u32; 2],
    samples: [u32; 3],
    shape_count: u32,
}

pub(super) fn draw<T: Real>(
    gpu: &Gpu,
    plan: &Plan,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let kernel = gpu.kernel_in::<T>(&PHANTOM, "draw")?;
    let shapes = gpu.buffer_from(&plan.shapes)?;
    let bands = Bands {
        run: 1,
        most_runs: LAUNCH_RUNS / plan.runs_per_row().max(1),
        input_bytes: 0,
    };
    bands.fill(gpu, volume, monitor, |band| {
        let arguments = Arguments {
            voxels: band.output.ptr(),
            shapes: shapes.ptr(),
            first: band.range.start,
            count: band.range.len(),
            surface: SURFACE,
            size: [plan.size[0] as u32, plan.size[1] as u32],
            samples: plan.samples.map(|n| n as u32),
            shape_count: plan.shapes.len() as u32,
        };
        kernel.launch(Launch::covering(band.range.len(), 256), &arguments)
    })
}
