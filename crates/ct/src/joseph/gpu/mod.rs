//! The Joseph pair on the GPU. Upright scans in single have kernels of their own.

mod adjoint;
mod forward;
mod setting;

use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Mark, Span};

use crate::batches::{Feed, Needs, Queue, Slab, Split, Stored, for_each_slab, pieces, scaled};
use crate::scan::Scan;
use adjoint::striped_view;
pub(super) use forward::check_slice;
use forward::{MARGIN, Packed, most_slices, packed_slice};
use setting::Views;

/// The volume is uploaded in pieces of about this share of a slab.
const UPLOAD_PIECES: usize = 16;

fn largest_split(scan: &Scan) -> Split {
    let ideal = Split::ideal(scan);
    Split {
        slices: ideal.slices.min(most_slices(scan)),
        ..ideal
    }
}

fn packed_length(scan: &Scan, slices: usize) -> usize {
    (slices + 2 * MARGIN) * packed_slice(scan)
}

/// From host to host, split to fit the device.
pub fn project<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    volume: Elements,
    projections: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    check_slice(scan)?;
    let (queue, table) = (Queue::new(gpu, monitor), Views::<T>::new(gpu, scan)?);
    let (slice, pixels) = (scan.volume.slice_count(), scan.panel.slice_count());
    let fed_slice = Feed::bytes_each(volume, slice);
    let needs = Needs {
        fixed: packed_length(scan, 0) * size_of::<T>() + fed_slice,
        slice: packed_slice(scan) * size_of::<T>() + fed_slice.div_ceil(UPLOAD_PIECES),
        view: 2 * pixels * size_of::<T>(),
    };
    let split = largest_split(scan).shrunk(needs, gpu.available_memory()?)?;
    let feed = Feed::new(gpu, volume, slice, split.slices.div_ceil(UPLOAD_PIECES))?;
    let values = gpu.allocate(packed_length(scan, split.slices))?;
    let outputs = [
        gpu.allocate(split.views * pixels)?,
        gpu.allocate(split.views * pixels)?,
    ];

    for slices in pieces(0..scan.volume.size[2], split.slices) {
        let packed = Packed {
            views: &table,
            slices,
            values: values.all(),
        };
        feed.run(packed.sources(), |arrival| {
            packed.fill(&queue, &arrival.range, arrival.stored)
        })?;
        // Each batch is brought back while the next is projected.
        let mut pending: Option<(Mark, Span<T>, &mut [T])> = None;
        let batches = pieces(0..scan.views.len(), split.views).zip(outputs.iter().cycle());
        for ((views, output), target) in batches.zip(projections.chunks_mut(split.views * pixels)) {
            let output = output.span(0..target.len());
            if packed.slices.start > 0 {
                gpu.upload(target, output)?;
            }
            packed.project(&queue, &views, output)?;
            if let Some((ready, source, target)) = pending.replace((gpu.mark()?, output, target)) {
                gpu.download_after(&ready, source, target)?;
            }
        }
        pending.map_or(Ok(()), |(_, source, target)| gpu.download(source, target))?;
    }
    Ok(())
}

/// From host to host, split to fit the device.
pub fn backproject<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (queue, table) = (Queue::new(gpu, monitor), Views::<T>::new(gpu, scan)?);
    let pixels = scan.panel.slice_count();
    let needs = Needs {
        fixed: 0,
        slice: scan.volume.slice_count() * size_of::<T>(),
        view: Feed::bytes_each(projections, pixels) + striped_view(scan) * size_of::<T>(),
    };
    let split = Split::ideal(scan).shrunk(needs, gpu.available_memory()?)?;
    let feed = Feed::new(gpu, projections, pixels, split.views)?;
    let strips = gpu.allocate(split.views * striped_view(scan))?;
    for_each_slab(&queue, scan, split, volume, |slab| {
        feed.run(0..scan.views.len(), |arrival| {
            adjoint::add(
                &queue,
                &table,
                (&arrival.range, arrival.stored),
                strips.all(),
                slab,
            )
        })
    })
}

/// The pair for data that stays on the device, laid out as on the host. `projections` holds just
/// the `views` named. Each call overwrites its output, and advances the monitor by voxels times
/// those views.
pub struct Resident<'a, T> {
    gpu: &'a Gpu,
    table: Views<'a, T>,
    /// A packed slab, or a batch of views in strips.
    scratch: Buffer<T>,
}

impl<'a, T: Real> Resident<'a, T> {
    fn scratch_length(scan: &Scan) -> usize {
        let split = largest_split(scan);
        packed_length(scan, split.slices).max(split.views * striped_view(scan))
    }

    /// What [`Self::new`] allocates: about one volume, or a batch of views if that is more.
    pub fn bytes(scan: &Scan) -> usize {
        Views::<T>::bytes(scan) + Self::scratch_length(scan) * size_of::<T>()
    }

    pub fn new(gpu: &'a Gpu, scan: &'a Scan) -> Result<Self> {
        check_slice(scan)?;
        Ok(Self {
            gpu,
            table: Views::new(gpu, scan)?,
            scratch: gpu.allocate(Self::scratch_length(scan))?,
        })
    }

    fn batches<'s>(
        &self,
        views: &Range<usize>,
        projections: Span<'s, T>,
    ) -> impl Iterator<Item = (Range<usize>, Span<'s, T>)> {
        let (scan, first) = (self.table.scan, views.start);
        assert_eq!(projections.len(), views.len() * scan.panel.slice_count());
        pieces(0..views.len(), Split::ideal(scan).views).map(move |batch| {
            let values = projections.span(scaled(&batch, scan.panel.slice_count()));
            (first + batch.start..first + batch.end, values)
        })
    }

    pub fn project(
        &self,
        views: Range<usize>,
        volume: Span<T>,
        projections: Span<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        let (queue, scan) = (Queue::new(self.gpu, monitor), self.table.scan);
        for slices in pieces(0..scan.volume.size[2], largest_split(scan).slices) {
            let packed = Packed {
                views: &self.table,
                slices,
                values: self.scratch.all(),
            };
            let sources = volume.span(scaled(&packed.sources(), scan.volume.slice_count()));
            packed.fill(&queue, &packed.sources(), Stored::of(sources))?;
            for (batch, values) in self.batches(&views, projections) {
                packed.project(&queue, &batch, values)?;
            }
        }
        Ok(())
    }

    pub fn backproject(
        &self,
        views: Range<usize>,
        projections: Span<T>,
        volume: Span<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        let (queue, scan) = (Queue::new(self.gpu, monitor), self.table.scan);
        assert_eq!(volume.len(), scan.volume.count());
        let slab = Slab {
            slices: 0..scan.volume.size[2],
            voxels: volume,
        };
        self.gpu.clear(volume)?;
        self.batches(&views, projections)
            .try_for_each(|(batch, values)| {
                adjoint::add(
                    &queue,
                    &self.table,
                    (&batch, Stored::of(values)),
                    self.scratch.all(),
                    &slab,
                )
            })
    }
}
