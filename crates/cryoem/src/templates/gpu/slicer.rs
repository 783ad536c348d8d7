//! The launches of `kernels/cryoem/templates_slices.cu`.

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Kernel, Launch, Ptr, Span};
use lumex_kernels::cryoem::TEMPLATES_SLICES;
use num_complex::Complex;

use super::spectrum::{self, Transformer};
use crate::templates::sampling::{Sampling, Slice};
use crate::templates::shaping::{Factor, Shaping, Shell};

/// So many fit in a kernel's argument.
pub const MOST_POSES: usize = 32;
const PATCH: usize = 16;
const SHELL_THREADS: u32 = 128;

#[derive(Clone, Copy)]
#[repr(C)]
struct Pose<T> {
    axes: [[T; 3]; 2],
    defocus_offset: T,
    ramp: [T; 2],
    slot: i32,
}

impl<T: Real> Pose<T> {
    fn new(slice: &Slice, slot: usize) -> Self {
        Self {
            axes: slice.axes.map(|axis| axis.map(T::from_double)),
            defocus_offset: T::from_double(slice.defocus_offset),
            ramp: slice.ramp.map(T::from_double),
            slot: slot as i32,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Slicing<T> {
    spectrum: Ptr<Complex<T>>,
    slices: Ptr<Complex<T>>,
    factors: Ptr<Factor<T>>,
    shells: Ptr<Shell>,
    members: Ptr<u32>,
    size: i32,
    columns: i32,
    most_square: i32,
    reach: i32,
    pitch: i32,
    shell_count: i32,
    is_flat: i32,
    floor: T,
    poses: [Pose<T>; MOST_POSES],
}

/// A stack's spectrum is a few slots, each with the plane of a view that was used lately.
struct Views<'a, T> {
    transformer: Transformer<'a, T>,
    slots: Vec<Option<usize>>,
}

struct Tables<T> {
    factors: Buffer<Factor<T>>,
    shells: Buffer<Shell>,
    members: Buffer<u32>,
    floor: T,
}

pub struct Slicer<'a, T> {
    spectrum: Buffer<Complex<T>>,
    views: Option<Views<'a, T>>,
    tables: Option<Tables<T>>,
    cut: Kernel<'a>,
    flatten: Kernel<'a>,
}

impl<'a, T: Real> Slicer<'a, T> {
    pub fn bytes(sampling: &Sampling, shaping: Option<&Shaping<T>>, batch: usize) -> usize {
        let tables = shaping.map_or(0, |shaping| {
            let lists = size_of_val(&shaping.shells[..]) + size_of_val(&shaping.members[..]);
            size_of_val(&shaping.factors[..]) + lists
        });
        let (values, transformer) = match sampling.model.views {
            None => (sampling.volume_length(), 0),
            Some(views) => (
                views.min(batch) * sampling.plane_length(),
                Transformer::<T>::bytes(sampling, 1),
            ),
        };
        tables + transformer + values * size_of::<Complex<T>>()
    }

    /// Without `shaping`, slices are shifted instead of filtered.
    pub fn new(
        gpu: &'a Gpu,
        sampling: &Sampling,
        shaping: Option<&Shaping<T>>,
        batch: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (spectrum, views) = match sampling.model.views {
            None => (spectrum::volume(gpu, sampling, monitor)?, None),
            Some(views) => {
                let slots = vec![None; views.min(batch)];
                let planes = gpu.allocate(slots.len() * sampling.plane_length())?;
                let transformer = Transformer::new(gpu, sampling, 1)?;
                (planes, Some(Views { transformer, slots }))
            }
        };
        let tables = |shaping: &Shaping<T>| -> Result<_> {
            Ok(Tables {
                factors: gpu.buffer_from(&shaping.factors)?,
                shells: gpu.buffer_from(&shaping.shells)?,
                members: gpu.buffer_from(&shaping.members)?,
                floor: T::from_double(shaping.floor),
            })
        };
        Ok(Self {
            spectrum,
            views,
            tables: shaping.map(tables).transpose()?,
            cut: gpu.kernel_in::<T>(&TEMPLATES_SLICES, "cut")?,
            flatten: gpu.kernel_in::<T>(&TEMPLATES_SLICES, "flatten")?,
        })
    }

    /// The slot that holds a view, once the queued work is done. The others of `batch` keep theirs.
    fn slot(&mut self, sampling: &Sampling, view: usize, batch: &[Slice]) -> Result<usize> {
        let Some(Views { transformer, slots }) = &mut self.views else {
            return Ok(0);
        };
        if let Some(slot) = slots.iter().position(|&held| held == Some(view)) {
            return Ok(slot);
        }
        let is_free = |&held: &Option<usize>| batch.iter().all(|slice| held != Some(slice.view));
        let slot = (slots.iter().position(is_free)).expect("a batch has a slot for each view");
        let length = sampling.plane_length();
        let plane = self.spectrum.span(slot * length..(slot + 1) * length);
        transformer.sections(sampling, view, plane)?;
        slots[slot] = Some(view);
        Ok(slot)
    }

    /// Queues the writing of a batch of slices.
    pub fn cut(
        &mut self,
        sampling: &Sampling,
        batch: &[Slice],
        slices: Span<Complex<T>>,
    ) -> Result<()> {
        let mut poses = [Pose::new(&Slice::default(), 0); MOST_POSES];
        for (pose, slice) in poses.iter_mut().zip(batch) {
            *pose = Pose::new(slice, self.slot(sampling, slice.view, batch)?);
        }
        let tables = self.tables.as_ref();
        let shell_count = tables.map_or(0, |tables| tables.shells.all().len());
        let slicing = Slicing {
            spectrum: self.spectrum.ptr(),
            slices: slices.ptr(),
            factors: tables.map_or(Ptr::NULL, |tables| tables.factors.ptr()),
            shells: tables.map_or(Ptr::NULL, |tables| tables.shells.ptr()),
            members: tables.map_or(Ptr::NULL, |tables| tables.members.ptr()),
            size: sampling.box_size as i32,
            columns: sampling.columns as i32,
            most_square: sampling.most_square as i32,
            reach: sampling.reach as i32,
            pitch: sampling.pitch() as i32,
            shell_count: shell_count as i32,
            is_flat: sampling.is_flat().into(),
            floor: tables.map_or(T::zero(), |tables| tables.floor),
            poses,
        };
        let for_each_slice = |blocks: usize, threads_per_block| Launch {
            blocks: blocks * batch.len(),
            threads_per_block,
        };
        let patches = sampling.box_size.div_ceil(PATCH) * sampling.columns.div_ceil(PATCH);
        (self.cut).launch(for_each_slice(patches, PATCH.pow(2) as u32), &slicing)?;
        (self.flatten).launch(for_each_slice(shell_count, SHELL_THREADS), &slicing)
    }
}
