//! How the GPU's projectors take a scan in parts: the volume in slabs of z slices, and the views
//! in batches that cross the bus while the last batch is worked on.

mod split;

use std::ops::Range;

use lumex_base::{Class, Elements, Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Mark, Ptr, Span};

use crate::scan::Scan;
pub use lumex_base::pieces;
pub use lumex_gpu::{Queue, Work};
pub use split::{Needs, Split};

/// The indices of the values in these slices or views.
pub fn scaled(range: &Range<usize>, values_each: usize) -> Range<usize> {
    range.start * values_each..range.end * values_each
}

/// Values on the device, in the class that the host has them in.
#[derive(Clone, Copy)]
pub struct Stored {
    pub start: Ptr<u8>,
    pub class: Class,
}

impl Stored {
    pub fn of<T: Real>(values: Span<T>) -> Self {
        Self {
            start: values.bytes().ptr(),
            class: T::CLASS,
        }
    }
}

/// Slices or views that have just been uploaded.
pub struct Arrival<'a> {
    pub range: Range<usize>,
    pub stored: Stored,
    /// Which of two buffers they are in, and the end of the last work on that one.
    pub turn: usize,
    pub free: &'a Mark,
}

/// Two buffers, one being filled while kernels read the other.
pub struct Feed<'a> {
    gpu: &'a Gpu,
    source: Elements<'a>,
    values_each: usize,
    batch: usize,
    buffers: [Buffer<u8>; 2],
}

impl<'a> Feed<'a> {
    pub fn bytes_each(source: Elements, values_each: usize) -> usize {
        2 * values_each * source.class().size()
    }

    /// Takes `batch` slices or views at a time, each of so many values.
    pub fn new(
        gpu: &'a Gpu,
        source: Elements<'a>,
        values_each: usize,
        batch: usize,
    ) -> Result<Self> {
        let bytes = batch * values_each * source.class().size();
        Ok(Self {
            gpu,
            source,
            values_each,
            batch,
            buffers: [gpu.allocate(bytes)?, gpu.allocate(bytes)?],
        })
    }

    pub fn run(
        &self,
        all: Range<usize>,
        mut take: impl FnMut(Arrival) -> Result<()>,
    ) -> Result<()> {
        let mut free = [self.gpu.mark()?, self.gpu.mark()?];
        for (range, turn) in pieces(all, self.batch).zip((0..2).cycle()) {
            let bytes = self.source.slice(scaled(&range, self.values_each)).bytes();
            let target = self.buffers[turn].span(0..bytes.len());
            self.gpu.upload_after(&free[turn], bytes, target)?;
            let stored = Stored {
                start: target.ptr(),
                class: self.source.class(),
            };
            take(Arrival {
                range,
                stored,
                turn,
                free: &free[turn],
            })?;
            free[turn] = self.gpu.mark()?;
        }
        Ok(())
    }
}

/// In pieces, between which the call can be stopped.
pub fn download<T: Real>(
    gpu: &Gpu,
    source: Span<T>,
    target: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    const PIECE_BYTES: usize = 512 << 20;
    pieces(0..target.len(), PIECE_BYTES / size_of::<T>()).try_for_each(|piece| {
        monitor.check()?;
        gpu.download(source.span(piece.clone()), &mut target[piece])
    })
}

/// Some z slices of the volume, on the device.
#[derive(Clone)]
pub struct Slab<'a, T> {
    pub slices: Range<usize>,
    pub voxels: Span<'a, T>,
}

/// Has `fill` add to each slab of zeros in turn, and brings it to the host.
pub fn for_each_slab<T: Real>(
    queue: &Queue,
    scan: &Scan,
    split: Split,
    volume: &mut [T],
    mut fill: impl FnMut(&Slab<T>) -> Result<()>,
) -> Result<()> {
    let (gpu, slice) = (queue.gpu, scan.volume.slice_count());
    let buffer = gpu.allocate(split.slices * slice)?;
    for slices in pieces(0..scan.volume.size[2], split.slices) {
        let target = &mut volume[scaled(&slices, slice)];
        let voxels = buffer.span(0..target.len());
        gpu.clear(voxels)?;
        fill(&Slab { slices, voxels })?;
        download(gpu, voxels, target, queue.monitor)?;
    }
    Ok(())
}
