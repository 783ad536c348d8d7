//! The legacy sum on the GPU, with as many planes at a time as fit.

use lumex_base::{Monitor, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::csdd::LEGACY;

use super::cpu;
use crate::bins::{BinnedImage, Level};
use crate::filter::{self, Filter};

/// More planes at a time than this holds are no faster.
const BATCH_BYTES: usize = 512 << 20;

#[derive(Clone, Copy)]
#[repr(C)]
struct Planes {
    bins: Ptr<u8>,
    levels: Ptr<Level>,
    planes: Ptr<f64>,
    sums: Ptr<f64>,
    pixels: usize,
    count: usize,
}

pub fn add_responses(
    gpu: &Gpu,
    laplacian: &Filter,
    image: &BinnedImage,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    let (pixels, channel) = (image.pixels(), &image.channels[0]);
    let plane_bytes = filter::gpu::resident_bytes::<f64>(laplacian, &[image.height, image.width]);
    let fixed_bytes = pixels + size_of_val(sums) + size_of_val(&channel.levels[..]);
    let room = gpu.available_memory()?.saturating_sub(fixed_bytes);
    if room < plane_bytes {
        return cpu::add_responses_by(image, sums, |plane, response| {
            filter::gpu::apply::<f64>(gpu, laplacian, plane, response, monitor)
        });
    }
    let batch = (room.min(BATCH_BYTES) / plane_bytes).clamp(1, channel.levels.len());

    let (bins, levels) = (
        gpu.buffer_from(&channel.bins)?,
        gpu.buffer_from(&channel.levels)?,
    );
    let (totals, planes) = (gpu.buffer_from(sums)?, gpu.allocate(batch * pixels)?);
    let (threshold, add) = (
        gpu.kernel(&LEGACY, "threshold")?,
        gpu.kernel(&LEGACY, "add_magnitudes")?,
    );
    for first in (0..channel.levels.len()).step_by(batch) {
        let count = batch.min(channel.levels.len() - first);
        let data = planes.span(0..count * pixels);
        let arguments = Planes {
            bins: bins.ptr(),
            levels: levels.span(first..first + count).ptr(),
            planes: data.ptr(),
            sums: totals.ptr(),
            pixels,
            count,
        };
        threshold.launch(Launch::covering(pixels, 256), &arguments)?;
        filter::gpu::apply_resident(gpu, laplacian, &[image.height, image.width, count], data)?;
        add.launch(Launch::covering(pixels, 256), &arguments)?;
        gpu.synchronize()?;
        monitor.advance(laplacian.work(data.len()))?;
    }
    gpu.download(totals.all(), sums)
}
