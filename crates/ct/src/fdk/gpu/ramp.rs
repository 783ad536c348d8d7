//! The launches of `kernels/ct/ramp.cu`.

use lumex_base::{Class, Real, Result, memory};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr, Span, ViewTable, ViewTableHandle};
use lumex_kernels::ct::RAMP;
use rayon::prelude::*;

use crate::batches::{Arrival, Needs};
use crate::fdk::Plan;
use crate::voxel::gpu::{padded_view, pitch};

const THREADS: usize = 256;
const RADIX: usize = 8;
const SHARED_BYTES: usize = 32 << 10;
/// Lines too long for shared memory are transformed in scratch, so many for each view of a batch.
const LONG_LINES_A_VIEW: usize = 16;

#[derive(Clone, Copy)]
#[repr(C)]
struct Filtering<T> {
    stored: Ptr<u8>,
    filtered: Ptr<T>,
    factors: Ptr<[T; 2]>,
    heights: ViewTableHandle<[T; 2]>,
    taper: Ptr<T>,
    response: Ptr<T>,
    scratch: Ptr<[T; 2]>,
    has_bad_value: Ptr<u32>,
    class: Class,
    columns: i32,
    rows: i32,
    row_count: i32,
    lead: i32,
    width: i32,
    pitch: i32,
    extension: i32,
    line_bits: u32,
    group: i32,
}

/// The frequency that the kernel's forward transform leaves at a place.
fn frequency_at(place: usize, length: usize) -> usize {
    if length <= RADIX {
        return place;
    }
    let piece = length / RADIX;
    place / piece + RADIX * frequency_at(place % piece, piece)
}

/// Weighs and filters batches of views.
pub struct Ramp<'a, T> {
    gpu: &'a Gpu,
    plan: &'a Plan,
    heights: ViewTable<[T; 2]>,
    taper: Buffer<T>,
    response: Buffer<T>,
    /// They take turns, as the views that they belong to do.
    factors: [Buffer<[T; 2]>; 2],
    scratch: Buffer<[T; 2]>,
    filtered: Buffer<T>,
    has_bad_value: Buffer<u32>,
}

impl<'a, T: Real> Ramp<'a, T> {
    /// For each view of a batch; none if lines fit in shared memory.
    fn scratch_values(plan: &Plan) -> usize {
        let (length, pairs) = (plan.response.len(), plan.scan.panel.size[1].div_ceil(2));
        match length * size_of::<[T; 2]>() > SHARED_BYTES {
            true => length * pairs.min(LONG_LINES_A_VIEW),
            false => 0,
        }
    }

    /// Adds what [`Self::new`] takes.
    pub fn add_needs(plan: &Plan, needs: &mut Needs) {
        // An empty buffer still takes a byte.
        const SMALL_PARTS: usize = 8;
        let tables = 2 * plan.scan.views.len() + plan.taper.len() + plan.response.len();
        needs.fixed += tables * size_of::<T>() + SMALL_PARTS;
        let pairs = 2 * plan.scan.panel.size[0] + Self::scratch_values(plan);
        needs.view += (2 * pairs + padded_view::<T>(&plan.filtered)) * size_of::<T>();
    }

    pub fn new(gpu: &'a Gpu, plan: &'a Plan, batch: usize) -> Result<Self> {
        let (length, factors) = (plan.response.len(), batch * plan.scan.panel.size[0]);
        let gain = |place| T::from_double(plan.response[frequency_at(place, length)]);
        let heights = (0..plan.scan.views.len()).map(|view| plan.heights(view).map(T::from_double));
        let taper = plan.taper.iter().copied().map(T::from_double);
        Ok(Self {
            gpu,
            plan,
            heights: gpu.view_table(&heights.collect::<Vec<_>>())?,
            taper: gpu.buffer_from(&taper.collect::<Vec<_>>())?,
            response: gpu.buffer_from(&(0..length).map(gain).collect::<Vec<_>>())?,
            factors: [gpu.allocate(factors)?, gpu.allocate(factors)?],
            scratch: gpu.allocate(batch * Self::scratch_values(plan))?,
            filtered: gpu.allocate(batch * padded_view::<T>(&plan.filtered))?,
            has_bad_value: gpu.buffer_from(&[0])?,
        })
    }

    fn upload_factors(&self, arrival: &Arrival) -> Result<Ptr<[T; 2]>> {
        let (plan, columns) = (self.plan, self.plan.scan.panel.size[0]);
        let mut factors = memory::zeroed::<[T; 2]>(arrival.range.len() * columns)?;
        (factors.par_chunks_mut(columns).zip(arrival.range.clone())).for_each(|(narrow, view)| {
            let mut wide = vec![[0.0; 2]; columns];
            plan.columns(view, &mut wide);
            for (to, from) in narrow.iter_mut().zip(wide) {
                *to = from.map(T::from_double);
            }
        });
        let target = self.factors[arrival.turn].span(0..factors.len());
        self.gpu.upload_after(arrival.free, &factors, target)?;
        Ok(target.ptr())
    }

    /// The filtered views, padded for the back-projectors. They last until the next call.
    pub fn filter(&self, arrival: &Arrival) -> Result<Span<'_, T>> {
        let (plan, views) = (self.plan, arrival.range.len());
        let ([columns, rows, _], length) = (plan.scan.panel.size, plan.response.len());
        let group = length.max(THREADS * RADIX);
        let groups = (views * rows).div_ceil(2 * group / length);
        let (name, blocks) = match self.scratch.all().len() / length {
            0 => ("filter_short", groups),
            lines => ("filter_long", groups.min(lines)),
        };
        let filtering = Filtering {
            stored: arrival.stored.start,
            filtered: self.filtered.ptr(),
            factors: self.upload_factors(arrival)?,
            heights: self.heights.views(arrival.range.clone()),
            taper: self.taper.ptr(),
            response: self.response.ptr(),
            scratch: self.scratch.ptr(),
            has_bad_value: self.has_bad_value.ptr(),
            class: arrival.stored.class,
            columns: columns as i32,
            rows: rows as i32,
            row_count: (views * rows) as i32,
            lead: plan.lead as i32,
            width: plan.filtered.panel.size[0] as i32,
            pitch: pitch::<T>(&plan.filtered) as i32,
            extension: plan.taper.len() as i32,
            line_bits: length.ilog2(),
            group: group as i32,
        };
        let launch = Launch {
            blocks,
            threads_per_block: THREADS as u32,
        };
        self.gpu
            .kernel_in::<T>(&RAMP, name)?
            .launch(launch, &filtering)?;
        Ok(self
            .filtered
            .span(0..views * padded_view::<T>(&plan.filtered)))
    }

    pub fn saw_only_finite(&self) -> Result<bool> {
        let mut has_bad_value = [0];
        self.gpu
            .download(self.has_bad_value.all(), &mut has_bad_value)?;
        Ok(has_bad_value == [0])
    }
}
