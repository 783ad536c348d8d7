//! The GPU back end. Planes that fit stay on the device for all passes; others travel for each
//! pass, in pieces with their neighbours.

use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr};
use lumex_kernels::flim::MEDIAN;

use super::Median;

/// The neighbours that one launch visits. More would hold up Ctrl-C.
const LAUNCH_NEIGHBOURS: usize = 1 << 28;

#[derive(Clone, Copy)]
#[repr(C)]
struct Pass<T> {
    source: Ptr<T>,
    target: Ptr<T>,
    source_first: usize,
    first: usize,
    length: usize,
    rows: usize,
    columns: usize,
    radius: usize,
}

pub fn filter<T: Real>(
    gpu: &Gpu,
    plan: &Median,
    input: Elements,
    result: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (total, radius) = (result.len(), plan.size / 2);
    let kernel = gpu.kernel_in::<T>(&MEDIAN, "median")?;
    // `source` starts at pixel `source_first`, and `target` at the first of `pixels`.
    let pass = |source: &Buffer<T>, source_first, target: &Buffer<T>, pixels: Range<usize>| {
        let longest = LAUNCH_NEIGHBOURS / (plan.size * plan.size);
        (0..pixels.len()).step_by(longest).try_for_each(|offset| {
            let length = longest.min(pixels.len() - offset);
            let arguments = Pass {
                source: source.ptr(),
                target: target.span(offset..offset + length).ptr(),
                source_first,
                first: pixels.start + offset,
                length,
                rows: plan.rows,
                columns: plan.columns,
                radius,
            };
            kernel.launch(Launch::covering(length, 256), &arguments)?;
            gpu.synchronize()?;
            monitor.advance(length)
        })
    };

    let available = gpu.available_memory()?;
    if total * (2 * size_of::<T>() + Gpu::conversion_bytes::<T>(input.class())) <= available {
        let (mut source, mut target) = (gpu.allocate(total)?, gpu.allocate(total)?);
        gpu.upload_as(input, source.all())?;
        for _ in 0..plan.passes {
            pass(&source, 0, &target, 0..total)?;
            std::mem::swap(&mut source, &mut target);
        }
        return gpu.download(source.all(), result);
    }

    let margin = radius.min(plan.columns - 1) * plan.rows + radius;
    let room = (available / size_of::<T>()).saturating_sub(2 * margin) / 2;
    let longest = room.max(margin / 8).clamp(1, total);
    let near = gpu.allocate(total.min(longest + 2 * margin))?;
    let filtered = gpu.allocate(longest)?;
    plan.alternate(input, result, |source, target| {
        for (index, piece) in target.chunks_mut(longest).enumerate() {
            let pixels = index * longest..index * longest + piece.len();
            let needed = pixels.start.saturating_sub(margin)..total.min(pixels.end + margin);
            gpu.upload(&source[needed.clone()], near.span(0..needed.len()))?;
            pass(&near, needed.start, &filtered, pixels)?;
            gpu.download(filtered.span(0..piece.len()), piece)?;
        }
        Ok(())
    })
}
