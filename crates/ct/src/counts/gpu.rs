//! The GPU back end. The counts travel in their own class.

use lumex_base::{Class, Elements, Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::ct::COUNTS;

use super::Correction;
use crate::bands::Bands;

/// Mirrors `Correcting` in `counts.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    counts: Ptr<u8>,
    integrals: Ptr<T>,
    dark: Ptr<T>,
    span: Ptr<T>,
    clamped: Ptr<u64>,
    first: usize,
    length: usize,
    period: usize,
    floor: T,
    class: Class,
}

pub(super) fn apply<T: Real>(
    gpu: &Gpu,
    plan: &Correction<T>,
    counts: Elements,
    integrals: &mut [T],
    monitor: &Monitor,
) -> Result<usize> {
    let kernel = gpu.kernel_in::<T>(&COUNTS, "take_logarithms")?;
    let (dark, span) = (gpu.buffer_from(&plan.dark)?, gpu.buffer_from(&plan.span)?);
    let mut total = [0_u64];
    let clamped = gpu.buffer_from(&total)?;
    let bands = Bands {
        run: 1,
        most_runs: usize::MAX,
        input_bytes: counts.class().size(),
    };
    bands.fill(gpu, integrals, monitor, |band| {
        gpu.upload_after(
            band.free,
            counts.slice(band.range.clone()).bytes(),
            band.input,
        )?;
        let arguments = Arguments {
            counts: band.input.ptr(),
            integrals: band.output.ptr(),
            dark: dark.ptr(),
            span: span.ptr(),
            clamped: clamped.ptr(),
            first: band.range.start,
            length: band.range.len(),
            period: plan.dark.len(),
            floor: plan.floor,
            class: counts.class(),
        };
        kernel.launch(Launch::covering(band.range.len(), 256), &arguments)
    })?;
    gpu.download(clamped.all(), &mut total)?;
    Ok(total[0] as usize)
}
