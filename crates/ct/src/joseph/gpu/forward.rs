//! The launches of `kernels/ct/project.cu` and `project_upright.cu`.

use std::ops::Range;

use lumex_base::{Class, Error, Real, Result};
use lumex_gpu::{Launch, Ptr, Span};
use lumex_kernels::ct::{PROJECT, PROJECT_UPRIGHT};

use super::setting::{BAND_ROWS, Setting, Views};
use crate::batches::{Queue, Stored, Work};
use crate::scan::Scan;

/// A packed slab has this many more voxels beyond each of its faces.
pub const MARGIN: usize = 2;
const CHUNK: usize = 4;
const TILE: usize = 32;
const WARPS: usize = 16;
const UPRIGHT_SAMPLES_A_SECOND: f64 = 2e12;
const SAMPLES_A_SECOND: f64 = 1e12;

#[derive(Clone, Copy)]
#[repr(C)]
struct Packing<T> {
    stored: Ptr<u8>,
    packed: Ptr<T>,
    class: Class,
    size: [i32; 3],
    first_stored: i32,
    first_slice: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Projecting<T> {
    first_block: u32,
    accumulates: u32,
    setting: Setting<T>,
    packed: Ptr<T>,
    projections: Ptr<T>,
    row_bits: u32,
    rounder: f32,
}

/// The values in one slice of a packed slab.
pub fn packed_slice(scan: &Scan) -> usize {
    (scan.volume.size[0] + 2 * MARGIN) * (scan.volume.size[1] + 2 * MARGIN).next_multiple_of(CHUNK)
}

/// The kernels index a packed slab with 32 bits.
pub fn most_slices(scan: &Scan) -> usize {
    (i32::MAX as usize / packed_slice(scan)).saturating_sub(2 * MARGIN)
}

pub fn check_slice(scan: &Scan) -> Result<()> {
    let message = "on a GPU, a z slice of the volume may have 400 million voxels at most";
    (most_slices(scan) > 0)
        .then_some(())
        .ok_or_else(|| Error::rejected("tooLarge", message))
}

/// A slab and its margins, with y running fastest.
pub struct Packed<'a, T> {
    pub views: &'a Views<'a, T>,
    pub slices: Range<usize>,
    pub values: Span<'a, T>,
}

impl<T: Real> Packed<'_, T> {
    /// The volume's slices that it is made from.
    pub fn sources(&self) -> Range<usize> {
        let depth = self.views.scan.volume.size[2];
        self.slices.start.saturating_sub(MARGIN)..depth.min(self.slices.end + MARGIN)
    }

    /// Takes some of [`Self::sources`]. The first and the last also fill what lies beyond them.
    pub fn fill(&self, queue: &Queue, slices: &Range<usize>, stored: Stored) -> Result<()> {
        queue.monitor.check()?;
        let (scan, sources) = (self.views.scan, self.sources());
        let place = |slice: usize| slice + MARGIN - self.slices.start;
        let start = if slices.start == sources.start {
            0
        } else {
            place(slices.start)
        };
        let end = place(if slices.end == sources.end {
            self.slices.end + MARGIN
        } else {
            slices.end
        });
        let packing = Packing {
            stored: stored.start,
            packed: (self
                .values
                .span(start * packed_slice(scan)..end * packed_slice(scan)))
            .ptr(),
            class: stored.class,
            size: scan.volume.size.map(|side| side as i32),
            first_stored: slices.start as i32,
            first_slice: (self.slices.start + start) as i32 - MARGIN as i32,
        };
        let [across, up, _] = scan
            .volume
            .size
            .map(|side| (side + 2 * MARGIN).div_ceil(TILE));
        let launch = Launch {
            blocks: across * up * (end - start),
            threads_per_block: 256,
        };
        queue
            .gpu
            .kernel_in::<T>(&PROJECT, "pack")?
            .launch(launch, &packing)
    }

    /// The first slab overwrites the projections, and later ones add to them.
    pub fn project(&self, queue: &Queue, views: &Range<usize>, projections: Span<T>) -> Result<()> {
        let (scan, rounder) = (self.views.scan, self.views.rounder);
        let ([columns, rows, _], [width, height, _]) = (scan.panel.size, scan.volume.size);
        let warp_rows = rows.next_power_of_two().min(32);
        let (kernel, tile, rate) = match rounder {
            Some(_) => (
                queue.gpu.kernel(&PROJECT_UPRIGHT, "project_upright")?,
                [WARPS, BAND_ROWS],
                UPRIGHT_SAMPLES_A_SECOND,
            ),
            None => (
                queue.gpu.kernel_in::<T>(&PROJECT, "project")?,
                [WARPS * 32 / warp_rows, warp_rows],
                SAMPLES_A_SECOND,
            ),
        };
        let steep = if self.views.may_lead(views, 1) {
            height
        } else {
            0
        };
        let samples = projections.len() as f64 * width.max(steep).max(self.slices.len()) as f64;
        let work = Work {
            blocks: views.len() * columns.div_ceil(tile[0]) * rows.div_ceil(tile[1]),
            threads_per_block: WARPS as u32 * 32,
            seconds: samples * Work::handicap::<T>() / rate,
            units: views.len() * width * height * self.slices.len(),
        };
        queue.launch(&kernel, work, |first_block| Projecting {
            first_block,
            accumulates: u32::from(self.slices.start > 0),
            setting: self.views.setting(views, &self.slices).cut(),
            packed: self.values.ptr(),
            projections: projections.ptr(),
            row_bits: warp_rows.ilog2(),
            rounder: rounder.unwrap_or_default(),
        })
    }
}
