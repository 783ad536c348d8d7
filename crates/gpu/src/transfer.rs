//! Copies between ordinary host memory and the device.
//!
//! One thread copying memory is far slower than the bus. So each of several threads runs a lane:
//! a stream and two pinned slots, one on the bus while the thread fills or drains the other.
//! Lanes run beside the compute stream, and wait only for the [`Mark`] they are given.

use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use cudarc::driver::result;
use lumex_base::Result;
use lumex_base::threads::lock;
use rayon::prelude::*;

use crate::context::Context;
use crate::driver::During;
use crate::stream::Stream;
use crate::{Buffer, Gpu, Mark, Span};

/// Twelve lanes of two such slots fill the bus, even from small pages; more or larger ones only
/// take longer to pin.
const SLOT_BYTES: usize = 2 << 20;
const MOST_LANES: usize = 12;
/// Smaller pieces cost more in calls than they gain in overlap.
const SMALLEST_PIECE: usize = 256 << 10;

/// Pinned memory, and the end of the last copy that used it.
struct Slot {
    start: *mut u8,
    copied: Mark,
    context: Arc<Context>,
}

// SAFETY: a slot owns its memory.
unsafe impl Send for Slot {}

impl Slot {
    fn new(context: &Arc<Context>) -> Result<Self> {
        let copied = Mark::new(context)?;
        // SAFETY: the block is initialised here, and freed by `drop`.
        let start = unsafe {
            let start = result::malloc_host(SLOT_BYTES, 0).during("pinning memory")?;
            start.write_bytes(0, SLOT_BYTES);
            start.cast()
        };
        let context = Arc::clone(context);
        Ok(Self {
            start,
            copied,
            context,
        })
    }

    /// The first bytes of the slot, once the device is done with them.
    fn settled(&mut self, length: usize) -> Result<&mut [u8]> {
        assert!(length <= SLOT_BYTES);
        self.copied.wait()?;
        // SAFETY: the memory is ours, initialised and long enough, and no copy is using it.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.start, length) })
    }

    fn send(&mut self, source: &[u8], target: Span<u8>, stream: &Stream) -> Result<()> {
        let staged = self.settled(source.len())?;
        staged.copy_from_slice(source);
        // SAFETY: `settled` keeps everyone off the slot until the mark recorded next.
        unsafe { result::memcpy_htod_async(target.ptr().0, staged, stream.raw) }
            .during("an upload")?;
        stream.record(&self.copied)
    }

    fn fetch(&mut self, source: Span<u8>, stream: &Stream) -> Result<()> {
        let staged = self.settled(source.len())?;
        // SAFETY: `settled` keeps everyone off the slot until the mark recorded next.
        unsafe { result::memcpy_dtoh_async(staged, source.ptr().0, stream.raw) }
            .during("a download")?;
        stream.record(&self.copied)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: the block is ours and is not used again; the driver waits for queued copies.
        (self.context).dispose(|| unsafe { result::free_host(self.start.cast()) });
    }
}

pub(crate) struct Lane {
    stream: Stream,
    slots: [Slot; 2],
}

/// Hands out the pieces of a transfer, each a host part and its device part, to whoever is free.
struct Pieces<'a, I> {
    host: Mutex<std::iter::Enumerate<I>>,
    device: Span<'a, u8>,
    piece_bytes: usize,
}

impl<'a, I: Iterator> Pieces<'a, I> {
    fn new(device: Span<'a, u8>, cut: impl FnOnce(usize) -> I) -> Self {
        let even_share = device.len().div_ceil(2 * lane_limit());
        let piece_bytes = even_share
            .next_power_of_two()
            .clamp(SMALLEST_PIECE, SLOT_BYTES);
        let host = Mutex::new(cut(piece_bytes).enumerate());
        Self {
            host,
            device,
            piece_bytes,
        }
    }

    fn count(&self) -> usize {
        self.device.len().div_ceil(self.piece_bytes)
    }

    fn next(&self) -> Option<(I::Item, Span<'a, u8>)> {
        let (index, host) = lock(&self.host).next()?;
        let start = index * self.piece_bytes;
        let end = self.device.len().min(start + self.piece_bytes);
        Some((host, self.device.span(start..end)))
    }
}

fn lane_limit() -> usize {
    rayon::current_num_threads().min(MOST_LANES)
}

impl Gpu {
    /// A new buffer that holds `values`.
    pub fn buffer_from<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let buffer = self.allocate(values.len())?;
        self.upload(values, buffer.all())?;
        Ok(buffer)
    }

    /// Copies to the device, after all queued work and before all later work.
    pub fn upload<T: Pod>(&self, source: &[T], target: Span<T>) -> Result<()> {
        self.upload_after(&self.mark()?, source, target)
    }

    /// Copies to the device while the kernels queued since `free` run; they must not use
    /// `target`, whose buffer must be older than the mark. Later work waits for the copy.
    pub fn upload_after<T: Pod>(&self, free: &Mark, source: &[T], target: Span<T>) -> Result<()> {
        assert_eq!(source.len(), target.len());
        let source: &[u8] = bytemuck::cast_slice(source);
        let pieces = Pieces::new(target.bytes(), |bytes| source.chunks(bytes));
        self.on_lanes(pieces.count(), free, |Lane { stream, slots }| {
            while let Some((from, to)) = pieces.next() {
                slots.swap(0, 1);
                slots[0].send(from, to, stream)?;
            }
            self.stream.wait_for(&slots[0].copied)
        })
    }

    /// Copies from the device, after all queued work.
    pub fn download<T: Pod>(&self, source: Span<T>, target: &mut [T]) -> Result<()> {
        self.download_after(&self.mark()?, source, target)
    }

    /// Copies from the device while the kernels queued since `ready` run; they must not write
    /// `source`.
    pub fn download_after<T: Pod>(
        &self,
        ready: &Mark,
        source: Span<T>,
        target: &mut [T],
    ) -> Result<()> {
        assert_eq!(source.len(), target.len());
        let target: &mut [u8] = bytemuck::cast_slice_mut(target);
        let pieces = Pieces::new(source.bytes(), |bytes| target.chunks_mut(bytes));
        self.on_lanes(pieces.count(), ready, |Lane { stream, slots }| {
            let mut arriving: Option<&mut [u8]> = None;
            loop {
                let next = pieces.next();
                if let Some((_, from)) = next {
                    slots[1].fetch(from, stream)?;
                }
                if let Some(to) = arriving {
                    to.copy_from_slice(slots[0].settled(to.len())?);
                }
                let Some((to, _)) = next else { return Ok(()) };
                arriving = Some(to);
                slots.swap(0, 1);
            }
        })
    }

    fn on_lanes(
        &self,
        pieces: usize,
        start: &Mark,
        work: impl Fn(&mut Lane) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = pieces.min(lane_limit());
        // Taken out, so that no lock is held while this thread may pick up other tasks.
        let mut lanes = std::mem::take(&mut *lock(&self.lanes));
        while lanes.len() < count {
            lanes.push(Lane {
                stream: Stream::new(&self.context)?,
                slots: [Slot::new(&self.context)?, Slot::new(&self.context)?],
            });
        }
        let outcome = lanes[..count]
            .par_iter_mut()
            .with_max_len(1)
            .try_for_each(|lane| {
                self.context.bind()?;
                lane.stream.wait_for(start)?;
                work(lane)
            });
        *lock(&self.lanes) = lanes;
        outcome
    }
}
