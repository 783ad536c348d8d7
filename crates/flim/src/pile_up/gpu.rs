//! The GPU back end, one band of pixels at a time.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::flim::PILE_UP;

use crate::bands::{Bands, DeviceCube};
use crate::decays::Cube;

#[derive(Clone, Copy)]
#[repr(C)]
struct Correction<T> {
    cube: DeviceCube,
    pulses: Ptr<f64>,
    corrected: Ptr<T>,
}

pub fn correct<T: Real>(
    gpu: &Gpu,
    cube: Cube,
    pulses: &[f64],
    result: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let bins = cube.shape.bins;
    let kernel = gpu.kernel_in::<T>(&PILE_UP, "correct")?;
    let mut bands = Bands::new(gpu, cube, size_of::<f64>() + bins * size_of::<T>())?;
    let band_pulses = gpu.allocate::<f64>(bands.length())?;
    let corrected = gpu.allocate::<T>(bands.length() * bins)?;
    bands.visit(|band| {
        let length = band.pixels.len();
        gpu.upload(&pulses[band.pixels.clone()], band_pulses.span(0..length))?;
        let arguments = Correction {
            cube: band.cube,
            pulses: band_pulses.ptr(),
            corrected: corrected.ptr(),
        };
        kernel.launch(Launch::covering(length, 256), &arguments)?;
        band.download(&corrected, result)?;
        monitor.advance(length * bins)
    })
}
