//! The GPU back end: as many planes at a time as fit go through [`crate::filter`].

use lumex_base::{Array, ElementsMut, Monitor, Result, memory};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::csdd::LEGACY;

use crate::bins::{BinnedImage, Level};
use crate::filter::{self, Filter};
use crate::lines::LineFilter;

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
    [gau, gau2]: [LineFilter; 2],
    image: &BinnedImage,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    let laplacian = &Filter::of_rows_and_columns(&[[gau, gau2].map(Some), [gau2, gau].map(Some)]);
    let (pixels, channel) = (image.pixels(), &image.channels[0]);
    let plane_bytes = filter::gpu::resident_bytes::<f64>(laplacian, &[image.height, image.width]);
    let fixed_bytes = pixels + size_of_val(sums) + size_of_val(&channel.levels[..]);
    let room = gpu.available_memory()?.saturating_sub(fixed_bytes);
    if room < plane_bytes {
        return add_responses_on_host(gpu, laplacian, image, sums, monitor);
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
        monitor.advance(data.len())?;
    }
    gpu.download(totals.all(), sums)
}

/// For when not even one plane fits: the GPU only filters, a part at a time.
fn add_responses_on_host(
    gpu: &Gpu,
    laplacian: &Filter,
    image: &BinnedImage,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    let (shape, channel) = ([image.height, image.width], &image.channels[0]);
    let (mut plane, mut response) = (
        memory::zeroed::<u8>(sums.len())?,
        memory::zeroed::<f64>(sums.len())?,
    );
    monitor.begin(laplacian.work(sums.len() * channel.levels.len()));
    for level in &channel.levels {
        for (value, &bin) in plane.iter_mut().zip(&channel.bins) {
            *value = u8::from(bin <= level.bin);
        }
        let (input, output) = (
            Array::new(&shape, &plane),
            &mut ElementsMut::new(&mut response),
        );
        filter::gpu::apply::<f64>(gpu, laplacian, input, output, monitor)?;
        for (sum, response) in sums.iter_mut().zip(&response) {
            *sum = f64::from(level.repeats).mul_add(response.abs(), *sum);
        }
    }
    Ok(())
}
