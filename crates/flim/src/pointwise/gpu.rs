//! The GPU back end: as many pixels at a time as fit are replaced by their results.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::flim::POINTWISE;

use super::{Formula, Pointwise};

/// More pixels at a time are no faster.
const LONGEST_PIECE: usize = 1 << 25;
/// An element of the widest class, on its way to being converted.
const CONVERSION_BYTES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C)]
struct Pixels<T> {
    first: Ptr<T>,
    second: Ptr<T>,
    length: usize,
    constants: [T; 4],
}

/// How many of `pixels` to take at a time, if each needs `bytes` besides its conversion.
pub fn piece_length(gpu: &Gpu, pixels: usize, bytes: usize) -> Result<usize> {
    let room = gpu.available_memory()? / (bytes + CONVERSION_BYTES);
    Ok(room.clamp(1, pixels.min(LONGEST_PIECE)))
}

pub fn apply<T: Real>(
    gpu: &Gpu,
    plan: &Pointwise,
    first: &mut [T],
    second: Option<&mut [T]>,
    monitor: &Monitor,
) -> Result<()> {
    let name = match plan.formula {
        Formula::Lifetimes => "lifetimes",
        Formula::Fraction => "fraction",
        Formula::Efficiency => "efficiency",
    };
    let kernel = gpu.kernel_in::<T>(&POINTWISE, name)?;
    let longest = piece_length(gpu, first.len(), 2 * size_of::<T>())?;
    let buffers = [gpu.allocate::<T>(longest)?, gpu.allocate::<T>(longest)?];
    for piece in plan.pieces(first, second, longest) {
        let length = piece.first.len();
        let [first, second] = buffers.each_ref().map(|buffer| buffer.span(0..length));
        gpu.upload_as(piece.first, first)?;
        if let Some(source) = piece.second {
            gpu.upload_as(source, second)?;
        }
        let arguments = Pixels {
            first: first.ptr(),
            second: second.ptr(),
            length,
            constants: piece.constants,
        };
        kernel.launch(Launch::covering(length, 256), &arguments)?;
        gpu.download(first, piece.first_result)?;
        if let Some(result) = piece.second_result {
            gpu.download(second, result)?;
        }
        monitor.advance(length)?;
    }
    Ok(())
}
