//! Filling a host array from the GPU in bands, each downloaded while the next is computed.

use std::ops::Range;

use bytemuck::Pod;
use lumex_base::{Monitor, Result};
use lumex_gpu::{Gpu, Mark, Span};

/// Long enough to fill the bus, and short enough for most of the copying to overlap.
const LARGEST_BAND_BYTES: usize = 64 << 20;

/// The bytes to size pieces by. Fewer would take so long that an error is better.
pub fn room(gpu: &Gpu) -> Result<usize> {
    Ok(gpu.available_memory()?.max(128 << 10))
}

/// A part of the output, for a kernel to write.
pub struct Band<'a, T> {
    pub range: Range<usize>,
    pub output: Span<'a, T>,
    /// Room for the band's input, which may be uploaded after `free`.
    pub input: Span<'a, u8>,
    pub free: &'a Mark,
}

pub struct Bands {
    /// A band is a whole number of runs of this many elements.
    pub run: usize,
    /// The most runs that keep a launch short.
    pub most_runs: usize,
    /// The bytes of input for each element.
    pub input_bytes: usize,
}

impl Bands {
    /// Has `launch` queue the work of each band, and advances the monitor by the elements done.
    pub fn fill<T: Pod>(
        &self,
        gpu: &Gpu,
        output: &mut [T],
        monitor: &Monitor,
        mut launch: impl FnMut(Band<T>) -> Result<()>,
    ) -> Result<()> {
        let (total, run_bytes) = (output.len(), self.run * (size_of::<T>() + self.input_bytes));
        // An empty buffer still takes a byte.
        let room = (room(gpu)? - 2) / 2;
        let runs = (room.min(LARGEST_BAND_BYTES) / run_bytes).min(self.most_runs);
        let length = (runs.max(1) * self.run).min(total.max(1));
        let count = total.div_ceil(length);
        let slot = |_| {
            let input = gpu.allocate::<u8>(length * self.input_bytes)?;
            Ok((input, gpu.allocate::<T>(length)?, gpu.mark()?))
        };
        let mut slots = (0..count.min(2)).map(slot).collect::<Result<Vec<_>>>()?;
        let range = |band: usize| band * length..total.min((band + 1) * length);
        for band in 0..=count {
            if band < count {
                let ((input, values, done), range) = (&mut slots[band % 2], range(band));
                launch(Band {
                    output: values.span(0..range.len()),
                    input: input.span(0..range.len() * self.input_bytes),
                    free: done,
                    range,
                })?;
                *done = gpu.mark()?;
            }
            if let Some(last) = band.checked_sub(1) {
                let ((_, values, done), part) = (&slots[last % 2], &mut output[range(last)]);
                gpu.download_after(done, values.span(0..part.len()), part)?;
                monitor.advance(part.len())?;
            }
        }
        Ok(())
    }
}
