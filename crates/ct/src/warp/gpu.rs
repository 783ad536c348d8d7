//! The GPU back end. The adjoint adds fixed-point numbers atomically, so that neither the order of
//! the threads nor the split changes a bit.

use std::ops::Range;

use lumex_base::{Element, Elements, Monitor, Real, Result, for_class};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr, Span};
use lumex_kernels::ct::WARP;
use rayon::prelude::*;

use super::slabs::{Bytes, Slab, Split};
use super::{Bracket, Warp};
use crate::batches::{pieces, scaled};

#[derive(Clone, Copy)]
#[repr(C)]
struct Displacement<T> {
    brackets: Ptr<Bracket>,
    field: Ptr<T>,
    spacing: [f64; 3],
    size: [u32; 3],
    covered: [[u32; 2]; 3],
    /// Of the part that is held.
    field_size: [u32; 3],
    first_field_slice: u32,
    slab: [u32; 2],
    window: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Gathering<T> {
    displacement: Displacement<T>,
    window: Ptr<T>,
    slab: Ptr<T>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Scattering<T> {
    displacement: Displacement<T>,
    slab: Ptr<T>,
    sums: Sums<T>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Sums<T> {
    words: Ptr<i64>,
    values: Ptr<T>,
    count: u64,
    /// The first word counts units of 2^-exponent, and a second one units 2^-spare_bits of those.
    exponent: i32,
    spare_bits: i32,
}

const _: () = assert!(size_of::<Displacement<f32>>() == 112 && size_of::<Sums<f32>>() == 32);

/// What both directions hold on the device besides the window.
struct Passage<'a, T> {
    gpu: &'a Gpu,
    warp: &'a Warp<'a>,
    split: Split,
    brackets: Buffer<Bracket>,
    field: Buffer<T>,
    slab: Buffer<T>,
}

fn ends(range: &Range<usize>) -> [u32; 2] {
    [range.start as u32, range.end as u32]
}

fn launch<T: Real>(gpu: &Gpu, name: &str, threads: usize, arguments: impl Copy) -> Result<()> {
    gpu.kernel_in::<T>(&WARP, name)?
        .launch(Launch::covering(threads, 256), &arguments)
}

impl<'a, T: Real> Passage<'a, T> {
    fn new(
        gpu: &'a Gpu,
        warp: &'a Warp,
        input: Elements,
        window_bytes: usize,
        overlap: usize,
    ) -> Result<Self> {
        let brackets = warp.axes.each_ref().map(|axis| axis.brackets.as_slice());
        let brackets = gpu.buffer_from(&brackets.concat())?;
        let bytes = Bytes {
            window: window_bytes,
            slab: size_of::<T>() + Gpu::conversion_bytes::<T>(input.class()),
            node: 3 * size_of::<T>() + Gpu::conversion_bytes::<T>(warp.field.class()),
        };
        let split = Split::new(warp, bytes, overlap, gpu.available_memory()?)?;
        let field_slices = split.slabs.iter().map(|slab| slab.field_slices.len()).max();
        Ok(Self {
            gpu,
            warp,
            brackets,
            field: gpu.allocate(3 * field_slices.unwrap_or(0) * warp.field_grid.slice_count())?,
            slab: gpu.allocate(split.slabs[0].slices.len() * warp.grid.slice_count())?,
            split,
        })
    }

    fn voxels(&self, slices: &Range<usize>) -> Range<usize> {
        scaled(slices, self.warp.grid.slice_count())
    }

    /// The slices in pieces no thicker than a slab: where each lies on the host, and in `held`.
    fn pieces<'b>(
        &self,
        slices: Range<usize>,
        held: Span<'b, T>,
    ) -> impl Iterator<Item = (Range<usize>, Span<'b, T>)> {
        let first = self.voxels(&slices).start;
        pieces(slices, self.split.slabs[0].slices.len()).map(move |piece| {
            let voxels = self.voxels(&piece);
            (
                voxels.clone(),
                held.span(voxels.start - first..voxels.end - first),
            )
        })
    }

    /// Uploads a slab's part of the field.
    fn displacement(&self, slab: &Slab, window: &Range<usize>) -> Result<Displacement<T>> {
        let warp = self.warp;
        for component in 0..3 {
            let nodes = warp.field_slices(component, slab.field_slices.clone());
            let place = component * nodes.len()..(component + 1) * nodes.len();
            self.gpu.upload_as(nodes, self.field.span(place))?;
        }
        let [width, height, _] = warp.field_grid.size;
        Ok(Displacement {
            brackets: self.brackets.ptr(),
            field: self.field.ptr(),
            spacing: warp.grid.spacing,
            size: warp.grid.size.map(|side| side as u32),
            covered: warp.axes.each_ref().map(|axis| ends(&axis.covered)),
            field_size: [width, height, slab.field_slices.len()].map(|side| side as u32),
            first_field_slice: slab.field_slices.start as u32,
            slab: ends(&slab.slices),
            window: ends(window),
        })
    }
}

pub fn forward<T: Real>(
    gpu: &Gpu,
    warp: &Warp,
    input: Elements,
    output: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let passage = Passage::<T>::new(gpu, warp, input, size_of::<T>(), 1)?;
    let split = &passage.split;
    // A voxel belongs to the window of its lower neighbour, and needs the next slice too.
    let held = |window: &Range<usize>| window.start..warp.grid.size[2].min(window.end + 1);
    let resident = gpu.allocate(passage.voxels(&held(&split.windows[0])).len())?;
    let mut is_begun = vec![false; split.slabs.len()];
    monitor.begin(split.visits());
    for window in &split.windows {
        for (voxels, target) in passage.pieces(held(window), resident.all()) {
            gpu.upload_as(input.slice(voxels), target)?;
            monitor.check()?;
        }
        let slabs = split.slabs.iter().zip(&mut is_begun);
        for (slab, is_begun) in slabs.filter(|(slab, _)| slab.reaches(window)) {
            let values = &mut output[passage.voxels(&slab.slices)];
            let results = passage.slab.span(0..values.len());
            match std::mem::replace(is_begun, true) {
                true => gpu.upload(values, results)?,
                false => gpu.clear(results)?,
            }
            let gathering = Gathering {
                displacement: passage.displacement(slab, window)?,
                window: resident.ptr(),
                slab: results.ptr(),
            };
            launch::<T>(gpu, "gather", values.len(), gathering)?;
            gpu.download(results, values)?;
            monitor.advance(1)?;
        }
    }
    Ok(())
}

pub fn adjoint<T: Real>(
    gpu: &Gpu,
    warp: &Warp,
    input: Elements,
    output: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    // A word keeps over 30 bits of the largest value, so double takes two.
    let words_each = size_of::<T>() / size_of::<f32>();
    let window_bytes = size_of::<T>() + words_each * size_of::<i64>();
    let passage = Passage::<T>::new(gpu, warp, input, window_bytes, 0)?;
    let split = &passage.split;
    let most = passage.voxels(&split.windows[0]).len();
    let (words, values) = (gpu.allocate(words_each * most)?, gpu.allocate(most)?);
    // No sum overflows, even if every voxel lands on the same one.
    let spare_bits = 62 - input.len().next_power_of_two().ilog2() as i32;
    let exponent = spare_bits - magnitude_bits::<T>(input, monitor)?;
    monitor.begin(split.visits());
    for window in &split.windows {
        let count = passage.voxels(window).len();
        gpu.clear(words.all())?;
        gpu.clear(values.all())?;
        let sums = Sums {
            words: words.ptr(),
            values: values.ptr(),
            count: count as u64,
            exponent,
            spare_bits,
        };
        for slab in split.slabs.iter().filter(|slab| slab.reaches(window)) {
            let source = input.slice(passage.voxels(&slab.slices));
            gpu.upload_as(source, passage.slab.span(0..source.len()))?;
            let scattering = Scattering {
                displacement: passage.displacement(slab, window)?,
                slab: passage.slab.ptr(),
                sums,
            };
            launch::<T>(gpu, "scatter", source.len(), scattering)?;
            monitor.advance(1)?;
        }
        launch::<T>(gpu, "finish_sums", count, sums)?;
        for (voxels, source) in passage.pieces(window.clone(), values.all()) {
            gpu.download(source, &mut output[voxels])?;
            monitor.check()?;
        }
    }
    Ok(())
}

/// A power of two that no value exceeds, of those that are finite in `T`.
fn magnitude_bits<T: Real>(values: Elements, monitor: &Monitor) -> Result<i32> {
    // The bits of magnitudes are ordered as they are, and integers vectorise.
    let bits = |value: f64| {
        let magnitude = T::from_double(value).to_double().abs();
        if magnitude.is_finite() {
            magnitude.to_bits()
        } else {
            0
        }
    };
    let largest = for_class!(values.class(), E => {
        let largest = |run: &[E]| run.iter().map(|value| bits(value.to_double())).fold(0, u64::max);
        (values.values().par_chunks(1 << 16))
            .map(|run| monitor.check().map(|()| largest(run)))
            .try_reduce(|| 0, |a, b| Ok(a.max(b)))?
    });
    Ok((largest >> (f64::MANTISSA_DIGITS - 1)) as i32 + f64::MIN_EXP - 1)
}
