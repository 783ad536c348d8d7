//! The launches of `kernels/ct/voxel.cu`.

mod moving;

use std::ops::Range;

use lumex_base::{Class, Elements, Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr, Span, ViewTable, ViewTableHandle};
use lumex_kernels::ct::VOXEL;

use crate::batches::{
    Feed, Needs, Queue, Slab, Split, Stored, Work, for_each_slab, pieces, scaled,
};
use crate::scan::Scan;
pub(crate) use moving::Follower;

/// A block's voxels along x and z, and the bytes of each thread's line of them along y.
const SIDE: usize = 16;
const LINE_BYTES: usize = 128;
const CHUNK_BYTES: usize = 16;
const SHARED_BYTES: u32 = 64 << 10;
/// A volume this low is quicker without bricks.
const THIN: usize = 8;
/// For pacing. Sampling without tiles or textures is the slowest way, and any brick may need it.
const UPDATES_A_SECOND: f64 = 0.4e12;

#[derive(Clone, Copy)]
#[repr(C)]
struct Padding<T> {
    stored: Ptr<u8>,
    padded: Ptr<T>,
    lines: u64,
    columns: i32,
    pitch: i32,
    class: Class,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Smearing<T> {
    first_block: u32,
    weighs_depth: u32,
    matrices: ViewTableHandle<[T; 12]>,
    projections: Ptr<T>,
    volume: Ptr<T>,
    pitch: i32,
    rows: i32,
    width: i32,
    height: i32,
    first_slice: i32,
    slices: i32,
}

/// The length of a row as the back-projectors read it, padded with zeros.
pub fn pitch<T>(scan: &Scan) -> usize {
    scan.panel.size[0].next_multiple_of(CHUNK_BYTES / size_of::<T>())
}

/// The values in a view of such rows.
pub fn padded_view<T>(scan: &Scan) -> usize {
    pitch::<T>(scan) * scan.panel.size[1]
}

pub struct Smearer<'a, T> {
    scan: &'a Scan,
    matrices: ViewTable<[T; 12]>,
    weighs_depth: bool,
}

impl<'a, T: Real> Smearer<'a, T> {
    /// FDK's back-projector `weighs_depth`, by `1 / w²`.
    pub fn new(gpu: &Gpu, scan: &'a Scan, weighs_depth: bool) -> Result<Self> {
        let row =
            |matrix: [[f64; 4]; 3]| std::array::from_fn(|i| T::from_double(matrix[i / 4][i % 4]));
        let rows: Vec<_> = (0..scan.views.len())
            .map(|view| row(scan.index_matrix(view)))
            .collect();
        Ok(Self {
            scan,
            matrices: gpu.view_table(&rows)?,
            weighs_depth,
        })
    }

    fn arguments(
        &self,
        first_block: u32,
        views: &Range<usize>,
        padded: Span<T>,
        slab: &Slab<T>,
    ) -> Smearing<T> {
        Smearing {
            first_block,
            weighs_depth: self.weighs_depth.into(),
            matrices: self.matrices.views(views.clone()),
            projections: padded.ptr(),
            volume: slab.voxels.ptr(),
            pitch: pitch::<T>(self.scan) as i32,
            rows: self.scan.panel.size[1] as i32,
            width: self.scan.volume.size[0] as i32,
            height: self.scan.volume.size[1] as i32,
            first_slice: slab.slices.start as i32,
            slices: slab.slices.len() as i32,
        }
    }

    /// For a kernel whose threads have `line` voxels each.
    fn work(&self, views: &Range<usize>, slab: &Slab<T>, line: usize) -> Work {
        let ([width, height, _], units) = (self.scan.volume.size, slab.voxels.len() * views.len());
        Work {
            blocks: width.div_ceil(SIDE) * slab.slices.len().div_ceil(SIDE) * height.div_ceil(line),
            threads_per_block: (SIDE * SIDE) as u32,
            seconds: units as f64 * Work::handicap::<T>() / UPDATES_A_SECOND,
            units,
        }
    }

    /// Adds a batch of padded views to a slab.
    pub(crate) fn add(
        &self,
        queue: &Queue,
        views: &Range<usize>,
        padded: Span<T>,
        slab: &Slab<T>,
    ) -> Result<()> {
        let is_upright = self.scan.views[views.clone()]
            .iter()
            .all(|view| view.is_upright());
        let kernel = |name| queue.gpu.kernel_in::<T>(&VOXEL, name);
        let (kernel, line) = if self.scan.volume.size[1] <= THIN {
            (kernel("smear_thin")?, 1)
        } else {
            let name = if is_upright {
                "smear_upright"
            } else {
                "smear_tilted"
            };
            (
                kernel(name)?.with_shared(SHARED_BYTES)?,
                LINE_BYTES / size_of::<T>(),
            )
        };
        let work = self.work(views, slab, line);
        queue.launch(&kernel, work, |first| {
            self.arguments(first, views, padded, slab)
        })
    }

    /// Adds all views, already padded and on the device, to a whole volume there.
    pub fn add_resident(
        &self,
        gpu: &Gpu,
        padded: Span<T>,
        voxels: Span<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        let (queue, scan) = (Queue::new(gpu, monitor), self.scan);
        assert_eq!(voxels.len(), scan.volume.count());
        let slices = 0..scan.volume.size[2];
        let slab = Slab { slices, voxels };
        pieces(0..scan.views.len(), Split::ideal(scan).views).try_for_each(|views| {
            self.add(
                &queue,
                &views,
                padded.span(scaled(&views, padded_view::<T>(scan))),
                &slab,
            )
        })
    }
}

fn pad<T: Real>(gpu: &Gpu, scan: &Scan, stored: Stored, padded: Span<T>) -> Result<()> {
    let padding = Padding {
        stored: stored.start,
        padded: padded.ptr(),
        lines: (padded.len() / pitch::<T>(scan)) as u64,
        columns: scan.panel.size[0] as i32,
        pitch: pitch::<T>(scan) as i32,
        class: stored.class,
    };
    gpu.kernel_in::<T>(&VOXEL, "pad_rows")?
        .launch(Launch::covering(padded.len(), 256), &padding)
}

pub fn run<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (queue, smearer) = (Queue::new(gpu, monitor), Smearer::new(gpu, scan, false)?);
    let (pixels, view) = (scan.panel.slice_count(), padded_view::<T>(scan));
    let needs = Needs {
        fixed: 0,
        slice: scan.volume.slice_count() * size_of::<T>(),
        view: Feed::bytes_each(projections, pixels) + view * size_of::<T>(),
    };
    let split = Split::ideal(scan).shrunk(needs, gpu.available_memory()?)?;
    let feed = Feed::new(gpu, projections, pixels, split.views)?;
    let buffer = gpu.allocate(split.views * view)?;
    for_each_slab(&queue, scan, split, volume, |slab| {
        feed.run(0..scan.views.len(), |arrival| {
            let padded = buffer.span(0..arrival.range.len() * view);
            pad(gpu, scan, arrival.stored, padded)?;
            smearer.add(&queue, &arrival.range, padded, slab)
        })
    })
}
