//! The GPU back end, a thread to a row.

use lumex_base::{Monitor, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::ct::FIELD_OF_VIEW;

use super::Bounds;
use crate::bands::Bands;

const LAUNCH_BOUNDS: usize = 1 << 33;

/// Mirrors `Bounding` in `field_of_view.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments {
    runs: Ptr<[u32; 2]>,
    sides: [Ptr<[f64; 3]>; 2],
    first_row: usize,
    rows: usize,
    counts: [u32; 2],
    size: [u32; 2],
}

pub(super) fn find_runs(
    gpu: &Gpu,
    bounds: &Bounds,
    runs: &mut [[u32; 2]],
    monitor: &Monitor,
) -> Result<()> {
    let kernel = gpu.kernel(&FIELD_OF_VIEW, "find_runs")?;
    let (low, high) = (
        gpu.buffer_from(&bounds.sides[0])?,
        gpu.buffer_from(&bounds.sides[1])?,
    );
    let bands = Bands {
        run: 1,
        most_runs: LAUNCH_BOUNDS / bounds.count(),
        input_bytes: 0,
    };
    bands.fill(gpu, runs, monitor, |band| {
        let arguments = Arguments {
            runs: band.output.ptr(),
            sides: [low.ptr(), high.ptr()],
            first_row: band.range.start,
            rows: band.range.len(),
            counts: bounds.sides.each_ref().map(|side| side.len() as u32),
            size: [bounds.size[0] as u32, bounds.size[1] as u32],
        };
        kernel.launch(Launch::covering(band.range.len(), 128), &arguments)
    })
}
