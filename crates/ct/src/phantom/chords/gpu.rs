//! The GPU back end, a block to a stretch of one row.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::ct::PHANTOM;

use super::{Beam, Plan};
use crate::bands::Bands;
use crate::phantom::Ellipsoid;

/// As in `phantom.cu`.
const THREADS: u32 = 128;
const STRETCH: usize = 4 * THREADS as usize;
/// Keeps a launch short even if every ray meets every ellipsoid.
const LAUNCH_CHORDS: usize = 1 << 30;

/// Mirrors `Projecting` in `phantom.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    pixels: Ptr<T>,
    ellipsoids: Ptr<Ellipsoid>,
    beams: Ptr<Beam>,
    first_row: usize,
    size: [u32; 2],
    stretches: u32,
    ellipsoid_count: u32,
}

pub(super) fn project<T: Real>(
    gpu: &Gpu,
    plan: &Plan,
    pixels: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let kernel = gpu.kernel_in::<T>(&PHANTOM, "add_chords")?;
    let (ellipsoids, beams) = (
        gpu.buffer_from(plan.ellipsoids)?,
        gpu.buffer_from(&plan.beams)?,
    );
    let (width, stretches) = (plan.size[0], plan.size[0].div_ceil(STRETCH));
    let bands = Bands {
        run: width,
        most_runs: LAUNCH_CHORDS / (stretches * STRETCH * plan.ellipsoids.len().max(1)),
        input_bytes: 0,
    };
    bands.fill(gpu, pixels, monitor, |band| {
        let arguments = Arguments {
            pixels: band.output.ptr(),
            ellipsoids: ellipsoids.ptr(),
            beams: beams.ptr(),
            first_row: band.range.start / width,
            size: plan.size.map(|side| side as u32),
            stretches: stretches as u32,
            ellipsoid_count: plan.ellipsoids.len() as u32,
        };
        let launch = Launch {
            blocks: band.range.len() / width * stretches,
            threads_per_block: THREADS,
        };
        kernel.launch(launch, &arguments)
    })
}
