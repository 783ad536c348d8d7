//! The GPU back end, a band of rows at a time. Each pixel gathers the components that reach it.

use std::ops::Range;

use lumex_base::{Error, Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::radio::RESTORE;

use super::Restoring;

/// The most products for one thread, and for one launch, that keep a launch short.
const PIXEL_PRODUCTS: usize = 1 << 20;
const LAUNCH_PRODUCTS: usize = 1 << 34;
/// What the search of a row costs, in products.
const SEARCH_PRODUCTS: usize = 8;

#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    image: Ptr<T>,
    fluxes: Ptr<T>,
    columns: Ptr<u16>,
    starts: Ptr<u32>,
    beam: Ptr<T>,
    spans: Ptr<[i32; 2]>,
    first_pixel: usize,
    end_pixel: usize,
    width: u32,
    top: u32,
    sources: [u32; 2],
    reach: [u32; 2],
}

fn components_per_pixel<T: Real>(plan: &Restoring<T>) -> usize {
    plan.stamp.area().min(plan.fluxes.len())
}

pub fn can_restore<T: Real>(plan: &Restoring<T>) -> bool {
    components_per_pixel(plan) <= PIXEL_PRODUCTS
}

fn band_bytes<T: Real>(plan: &Restoring<T>, rows: Range<usize>) -> usize {
    let sources = plan.sources(rows.start, rows.end);
    let components = plan.starts[sources.end] - plan.starts[sources.start];
    (rows.len() * plan.size[0] + components) * size_of::<T>()
        + components * size_of::<u16>()
        + (sources.len() + 1) * size_of::<u32>()
        // An empty buffer still takes a byte.
        + 2
}

pub fn restore<T: Real>(
    gpu: &Gpu,
    plan: &Restoring<T>,
    residual: &[T],
    image: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    if !can_restore(plan) {
        let message = format!(
            "the beam may cover {} components, but the GPU takes {PIXEL_PRODUCTS} at most; check \
             that its widths are in radians, or use 'Device', 'cpu'",
            components_per_pixel(plan)
        );
        return Err(Error::rejected("tooLarge", message));
    }
    let ([width, height], stamp) = (plan.size, &plan.stamp);
    let kernel = gpu.kernel_in::<T>(&RESTORE, "add_beams")?;
    let (beam, spans) = (
        gpu.buffer_from(&stamp.values)?,
        gpu.buffer_from(&stamp.spans)?,
    );
    let launch_pixels =
        LAUNCH_PRODUCTS / (components_per_pixel(plan) + SEARCH_PRODUCTS * stamp.spans.len());
    let (room, mut top) = (gpu.available_memory()?, 0);
    while top < height {
        let mut rows = top..height;
        while rows.len() > 1 && band_bytes(plan, rows.clone()) > room {
            rows.end = top + rows.len() / 2;
        }
        let (sources, pixels) = (plan.sources(top, rows.end), top * width..rows.end * width);
        let components = plan.starts[sources.start]..plan.starts[sources.end];
        let within_band = |start: &usize| (start - components.start) as u32;
        let starts = plan.starts[sources.start..=sources.end].iter();
        let starts = gpu.buffer_from(&starts.map(within_band).collect::<Vec<_>>())?;
        let fluxes = gpu.buffer_from(&plan.fluxes[components.clone()])?;
        let columns = gpu.buffer_from(&plan.columns[components])?;
        let band = gpu.buffer_from(&residual[pixels.clone()])?;
        for first_pixel in (0..pixels.len()).step_by(launch_pixels) {
            let count = launch_pixels.min(pixels.len() - first_pixel);
            let arguments = Arguments {
                image: band.ptr(),
                fluxes: fluxes.ptr(),
                columns: columns.ptr(),
                starts: starts.ptr(),
                beam: beam.ptr(),
                spans: spans.ptr(),
                first_pixel,
                end_pixel: first_pixel + count,
                width: width as u32,
                top: top as u32,
                sources: [sources.start as u32, sources.end as u32],
                reach: stamp.reach.map(|reach| reach as u32),
            };
            kernel.launch(Launch::covering(count, 256), &arguments)?;
            gpu.synchronize()?;
            monitor.advance(count)?;
        }
        gpu.download(band.all(), &mut image[pixels])?;
        top = rows.end;
    }
    Ok(())
}
