//! The GPU back end: across the columns and then along them, for as many bins at a time as fit,
//! or else for strips of one.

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
    binned_length: usize,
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
    let column_bytes = [
        shape.rows * cube.class().size(),
        shape.rows * class.size(),
        small.rows * class.size(),
    ];
    let bytes_for = |columns: usize| {
        let inputs = shape
            .columns
            .min((columns - 1) * window.step + window.width);
        [
            inputs * column_bytes[0],
            columns * column_bytes[1],
            columns * column_bytes[2],
        ]
    };
    let room = gpu.available_memory()?.min(BATCH_BYTES);
    let mut strip = small.columns;
    while strip > 1 && bytes_for(strip).iter().sum::<usize>() > room {
        strip = strip.div_ceil(2);
    }
    let batch = match strip == small.columns {
        true => (room / bytes_for(strip).iter().sum::<usize>()).clamp(1, shape.bins),
        false => 1,
    };
    let [counts, across, sums] = bytes_for(strip).map(|bytes| gpu.allocate::<u8>(batch * bytes));
    let (counts, across, sums) = (counts?, across?, sums?);
    let kernel = gpu.kernel(&BINNING, "sum_windows")?;

    for bin in (0..shape.bins).step_by(batch) {
        let planes = batch.min(shape.bins - bin);
        for column in (0..small.columns).step_by(strip) {
            let columns = strip.min(small.columns - column);
            let [from, to] =
                [column, column + columns - 1].map(|at| window.inputs(at, shape.columns));
            let length = to.end - from.start;
            let input =
                &cube.elements.bytes()[(bin * shape.columns + from.start) * column_bytes[0]..];
            let input = &input[..planes * length * column_bytes[0]];
            gpu.upload(input, counts.span(0..input.len()))?;
            let first = Pass {
                counts: counts.ptr(),
                sums: across.ptr(),
                window: Window {
                    overhang: window.overhang + from.start - column * window.step,
                    ..window
                },
                inner: shape.rows,
                length,
                binned_length: columns,
                outputs: planes * columns * shape.rows,
                counts_class: cube.class(),
                sums_class: class,
            };
            let second = Pass {
                counts: across.ptr(),
                sums: sums.ptr(),
                window,
                inner: 1,
                length: shape.rows,
                binned_length: small.rows,
                outputs: planes * columns * small.rows,
                counts_class: class,
                sums_class: class,
            };
            for pass in [first, second] {
                kernel.launch(Launch::covering(pass.outputs, 256), &pass)?;
            }
            let output = &mut binned.bytes()[(bin * small.columns + column) * column_bytes[2]..];
            let output = &mut output[..second.outputs * class.size()];
            gpu.download(sums.span(0..output.len()), output)?;
            monitor.check()?;
        }
        monitor.advance(planes)?;
    }
    Ok(())
}
