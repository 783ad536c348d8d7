//! The GPU back end. The frequencies travel in their own class, a band of the result at a time.

use lumex_base::{Class, Monitor, Real, Result, pieces};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::cryoem::CTF;

use super::Ctf;
use super::samples::{Axis, Samples};

const BAND_LENGTHS: [usize; 2] = [1 << 12, 1 << 24];

/// Mirrors `Axis` in `ctf.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct DeviceAxis {
    frequencies: Ptr<u8>,
    first: usize,
    repeat: usize,
    length: usize,
    class: Class,
}

/// Mirrors `Sampling` in `ctf.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    axes: [DeviceAxis; 2],
    ctf: Ctf,
    decay: f64,
    values: Ptr<T>,
    length: usize,
}

pub(super) fn evaluate<T: Real>(
    gpu: &Gpu,
    plan: &Samples,
    values: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let kernel = gpu.kernel_in::<T>(&CTF, "sample_ctf")?;
    // Three arrays of at most eight bytes a value, and room to spare.
    let most = (gpu.available_memory()? / 48).clamp(BAND_LENGTHS[0], BAND_LENGTHS[1]);
    let band_length = most.min(values.len());
    let output = gpu.allocate::<T>(band_length)?;
    let input = |axis: Axis| {
        gpu.allocate::<u8>(band_length.min(axis.elements.len()) * axis.elements.class().size())
    };
    let inputs = [input(plan.axes[0])?, input(plan.axes[1])?];

    for band in pieces(0..values.len(), band_length) {
        let upload = |k: usize| {
            let Axis { elements, repeat } = plan.axes[k];
            let (from, size) = (band.start / repeat, elements.class().size());
            let length = ((band.end - 1) / repeat + 1 - from).min(elements.len());
            // The band's elements may wrap around the end.
            let start = from % elements.len();
            let head = length.min(elements.len() - start);
            for (source, at) in [(start..start + head, 0), (0..length - head, head * size)] {
                let bytes = elements.slice(source).bytes();
                if !bytes.is_empty() {
                    gpu.upload(bytes, inputs[k].span(at..at + bytes.len()))?;
                }
            }
            Result::Ok(DeviceAxis {
                frequencies: inputs[k].ptr(),
                first: band.start % repeat,
                repeat,
                length,
                class: elements.class(),
            })
        };
        let arguments = Arguments {
            axes: [upload(0)?, upload(1)?],
            ctf: plan.ctf,
            decay: plan.decay,
            values: output.ptr(),
            length: band.len(),
        };
        kernel.launch(Launch::covering(band.len(), 256), &arguments)?;
        gpu.download(output.span(0..band.len()), &mut values[band.clone()])?;
        monitor.advance(band.len())?;
    }
    Ok(())
}
