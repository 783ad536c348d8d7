//! The GPU back end. Between cycles only a few numbers a row, and the noise's sample, leave it.

mod steps;

use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr, Span};
use lumex_kernels::radio::MAJOR_CYCLE;

pub use self::steps::{Images, run_resident};
use self::steps::{List, Stepper};
use super::{Rule, Workspace};

const WARP: usize = 32;

#[derive(Clone, Copy)]
#[repr(C)]
struct Selection<T> {
    residual: Ptr<T>,
    mask: Ptr<u8>,
    rows: Ptr<u32>,
    list_values: Ptr<T>,
    list_pixels: Ptr<u32>,
    size: [u32; 2],
    level: T,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Transfer<T> {
    source: Ptr<T>,
    target: Ptr<T>,
    length: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Sampling<T> {
    residual: Ptr<T>,
    indices: Ptr<u32>,
    samples: Ptr<f64>,
    length: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Comparison<T> {
    model: Ptr<T>,
    residual: Ptr<T>,
    kept_model: Ptr<T>,
    kept_residual: Ptr<T>,
    rows: Ptr<f64>,
    size: [u32; 2],
}

/// Allocates nothing once it is made, so that a gridder may take the rest of the memory.
pub struct Cleaner<'a, T> {
    gpu: &'a Gpu,
    images: Images<'a, T>,
    monitor: &'a Monitor,
    stepper: Stepper<'a, T>,
    kept_model: Buffer<T>,
    kept_residual: Buffer<T>,
    sample_indices: Buffer<u32>,
    samples: Buffer<f64>,
    row_counts: Buffer<u32>,
    row_sums: Buffer<f64>,
    list_values: Buffer<T>,
    list_pixels: Buffer<u32>,
    list_length: Option<usize>,
}

impl<'a, T: Real> Cleaner<'a, T> {
    /// Starts from an empty model. The residual is to hold the dirty image.
    pub fn new(
        gpu: &'a Gpu,
        images: Images<'a, T>,
        sample_indices: &[u32],
        makes_lists: bool,
        monitor: &'a Monitor,
    ) -> Result<Self> {
        let (pixels, height) = (images.sizes.pixels(), images.sizes.image[1]);
        let list_capacity = if makes_lists { pixels } else { 0 };
        gpu.clear(images.model)?;
        Ok(Self {
            gpu,
            images,
            monitor,
            stepper: Stepper::new(gpu, images)?,
            kept_model: gpu.allocate(pixels)?,
            kept_residual: gpu.allocate(pixels)?,
            sample_indices: gpu.buffer_from(sample_indices)?,
            samples: gpu.allocate(sample_indices.len())?,
            row_counts: gpu.allocate(height)?,
            row_sums: gpu.allocate(height)?,
            list_values: gpu.allocate(list_capacity)?,
            list_pixels: gpu.allocate(list_capacity)?,
            list_length: None,
        })
    }

    pub fn start_from(&self, dirty: Span<T>) -> Result<()> {
        self.transfer("copy_image", dirty, self.images.residual)
    }

    /// Replaces the residual by `dirty` less the residual.
    pub fn subtract_from(&self, dirty: Span<T>) -> Result<()> {
        self.transfer("subtract_from", dirty, self.images.residual)
    }

    fn size(&self) -> [u32; 2] {
        self.images.sizes.image.map(|side| side as u32)
    }

    fn launch<A: Copy>(&self, name: &str, threads: usize, arguments: &A) -> Result<()> {
        (self.gpu.kernel_in::<T>(&MAJOR_CYCLE, name)?)
            .launch(Launch::covering(threads, 256), arguments)
    }

    fn transfer(&self, name: &str, source: Span<T>, target: Span<T>) -> Result<()> {
        let arguments = Transfer {
            source: source.ptr(),
            target: target.ptr(),
            length: target.len(),
        };
        self.launch(name, target.len(), &arguments)
    }

    fn fetch<E: bytemuck::Pod>(&self, buffer: &Buffer<E>) -> Result<Vec<E>> {
        let mut values = vec![E::zeroed(); buffer.all().len()];
        self.gpu.download(buffer.all(), &mut values)?;
        Ok(values)
    }
}

impl<T: Real> Workspace for Cleaner<'_, T> {
    fn survey(&mut self) -> Result<f64> {
        self.list_length = None;
        self.stepper.queue_survey()?;
        self.stepper.peak()
    }

    fn shortlist(&mut self, level: f64) -> Result<()> {
        let threads = WARP * self.images.sizes.image[1];
        let counting = Selection {
            residual: self.images.residual.ptr(),
            mask: self.images.mask_ptr(),
            rows: self.row_counts.ptr(),
            list_values: Ptr::NULL,
            list_pixels: Ptr::NULL,
            size: self.size(),
            level: T::from_double(level),
        };
        self.launch("shortlist", threads, &counting)?;
        let (mut rows, mut length) = (self.fetch(&self.row_counts)?, 0);
        for row in &mut rows {
            (*row, length) = (length, length + *row);
        }
        self.gpu.upload(&rows, self.row_counts.all())?;
        let listed = 0..length as usize;
        self.list_length = Some(listed.len());
        let listing = Selection {
            list_values: self.list_values.span(listed.clone()).ptr(),
            list_pixels: self.list_pixels.span(listed).ptr(),
            ..counting
        };
        self.launch("shortlist", threads, &listing)
    }

    fn step(&mut self, rule: Rule, most: usize) -> Result<usize> {
        let list = self.list_length.map(|length| List {
            values: self.list_values.span(0..length),
            pixels: self.list_pixels.span(0..length),
        });
        self.stepper.run(rule, list, most, self.monitor)
    }

    fn sample(&mut self) -> Result<Vec<f64>> {
        let arguments = Sampling {
            residual: self.images.residual.ptr(),
            indices: self.sample_indices.ptr(),
            samples: self.samples.ptr(),
            length: self.samples.all().len(),
        };
        self.launch("sample", arguments.length, &arguments)?;
        self.fetch(&self.samples)
    }

    fn keep(&mut self) -> Result<()> {
        self.transfer("copy_image", self.images.model, self.kept_model.all())?;
        self.transfer("copy_image", self.images.residual, self.kept_residual.all())
    }

    fn go_back(&mut self) -> Result<()> {
        self.transfer("copy_image", self.kept_model.all(), self.images.model)?;
        self.transfer("copy_image", self.kept_residual.all(), self.images.residual)
    }

    fn improvement(&mut self) -> Result<f64> {
        let arguments = Comparison {
            model: self.images.model.ptr(),
            residual: self.images.residual.ptr(),
            kept_model: self.kept_model.ptr(),
            kept_residual: self.kept_residual.ptr(),
            rows: self.row_sums.ptr(),
            size: self.size(),
        };
        self.launch("improvement", WARP * self.images.sizes.image[1], &arguments)?;
        Ok(self.fetch(&self.row_sums)?.iter().sum())
    }
}
