//! The GPU back end.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr};
use lumex_kernels::flim::MOMENTS;

use super::{Means, Moments};
use crate::bands::{Bands, DeviceCube};
use crate::decays::Cube;

/// As in the kernel: the threads of a block, and the pixels that they share.
const THREADS: u32 = 256;
const BLOCK_PIXELS: usize = 128;

#[derive(Clone, Copy)]
#[repr(C)]
struct Weighing<T> {
    cube: DeviceCube,
    weights: Ptr<[T; 2]>,
    first: Ptr<T>,
    second: Ptr<T>,
    photons: Ptr<T>,
    least_photons: T,
    last_share: T,
}

/// One plane of each of the [`Means`], on the device.
pub type Planes<T> = [Buffer<T>; 3];

pub fn run<T: Real>(
    gpu: &Gpu,
    plan: &Moments,
    cube: Cube,
    means: &mut Means<T>,
    monitor: &Monitor,
) -> Result<()> {
    let (pixels, sets) = (cube.shape.pixels(), plan.weights_as::<T>()?);
    let weights = gpu.allocate(plan.bins)?;
    let mut bands = Bands::new(gpu, cube, 3 * size_of::<T>())?;
    let plane = || gpu.allocate::<T>(bands.length());
    let planes = [plane()?, plane()?, plane()?];
    bands.visit(|band| {
        for set in 0..plan.sets() {
            gpu.upload(&sets[set * plan.bins..][..plan.bins], weights.all())?;
            run_resident(gpu, plan, band.cube, &weights, &planes)?;
            let plane = set * pixels..(set + 1) * pixels;
            band.download(&planes[0], &mut means.first[plane.clone()])?;
            if let Some(second) = &mut means.second {
                band.download(&planes[1], &mut second[plane])?;
            }
            monitor.advance(band.pixels.len())?;
        }
        band.download(&planes[2], means.photons)
    })
}

/// Applies one set of the plan's weights.
pub fn run_resident<T: Real>(
    gpu: &Gpu,
    plan: &Moments,
    mut cube: DeviceCube,
    weights: &Buffer<[T; 2]>,
    [first, second, photons]: &Planes<T>,
) -> Result<()> {
    cube.bins = plan.bins as u32;
    let arguments = Weighing {
        cube,
        weights: weights.ptr(),
        first: first.ptr(),
        second: second.ptr(),
        photons: photons.ptr(),
        least_photons: T::from_double(plan.least_photons),
        last_share: T::from_double(plan.last_share),
    };
    let launch = Launch {
        blocks: cube.pixels.div_ceil(BLOCK_PIXELS),
        threads_per_block: THREADS,
    };
    (gpu.kernel_in::<T>(&MOMENTS, "weigh")?).launch(launch, &arguments)
}
