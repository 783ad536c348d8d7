//! The GPU back end: as many bins at a time as fit, across the columns and then along them.

use lumex_base::{Class, ElementsMut, Monitor, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::flim::BINNING;

use super::Window;
use crate::decays::Cube;

/// More at a time is no faster, and would hold up Ctrl-C.
const BATCH_BYTES: usize = 512 << 20;

/// Sums along the middle dimension of an array of `inner` x `length` x any number.
#[derive(Clone, Copy)]
#[repr(C)]
struct Pass {
    counts: Ptr<u8>,
    sums: Ptr<u8>,
    window: Window,
    inner: usize,
    length: usize,
    outputs: usize,
    counts_class: Class,
    sums_class: Class,
}

pub fn run(
    gpu: &Gpu,
    window: Window,
    cube: Cube,
    binned: &mut ElementsMut,
    monitor: &Monitor,
) -> Result<()> {
    let (shape, small, class) = (cube.shape, window.binned(cube.shape), binned.class());
    let halfway = shape.rows * small.columns;
    let plane_bytes = [
        shape.pixels() * cube.class().size(),
        halfway * class.size(),
        small.pixels() * class.size(),
    ];
    let room = gpu.available_memory()?.min(BATCH_BYTES);
    let batch = (room / plane_bytes.iter().sum::<usize>()).clamp(1, shape.bins);
    let [counts, across, sums] = plane_bytes.map(|bytes| gpu.allocate::<u8>(batch * bytes));
    let (counts, across, sums) = (counts?, across?, sums?);
    let kernel = gpu.kernel(&BINNING, "sum_windows")?;

    let inputs = cube.elements.bytes().chunks(batch * plane_bytes[0]);
    for (input, output) in inputs.zip(binned.bytes().chunks_mut(batch * plane_bytes[2])) {
        let planes = input.len() / plane_bytes[0];
        gpu.upload(input, counts.span(0..input.len()))?;
        let first = Pass {
            counts: counts.ptr(),
            sums: across.ptr(),
            window,
            inner: shape.rows,
            length: shape.columns,
            outputs: planes * halfway,
            counts_class: cube.class(),
            sums_class: class,
        };
        let second = Pass {
            counts: across.ptr(),
            sums: sums.ptr(),
            inner: 1,
            length: shape.rows,
            outputs: planes * small.pixels(),
            counts_class: class,
            ..first
        };
        for pass in [first, second] {
            kernel.launch(Launch::covering(pass.outputs, 256), &pass)?;
        }
        gpu.download(sums.span(0..output.len()), output)?;
        monitor.advance(planes)?;
    }
    Ok(())
}
