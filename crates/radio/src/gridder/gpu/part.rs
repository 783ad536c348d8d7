//! Samples on the device: their places in sorted order, and their values in their own.

use std::ops::Range;

use lumex_base::{Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Mark, Ptr};
use lumex_kernels::radio::{PLACE, VALUES};
use num_complex::Complex;

use super::budget::Extent;
use super::layout::{Baselines, Layout, Sorted, bits_to_count};
use super::sort::sort;
use crate::gridder::scheme::Scheme;
use crate::gridder::{Problem, Source};

#[derive(Clone, Copy)]
#[repr(C)]
struct Placing<T> {
    baselines: Baselines,
    sorted: Sorted<T>,
    layout: Layout,
    items: Ptr<u64>,
    pixel: [f64; 2],
    first_w: f64,
    w_step: f64,
    last_plane: u32,
    index_bits: u32,
    tiers: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Values<T> {
    baselines: Baselines,
    values: Ptr<Complex<T>>,
    weights: Ptr<T>,
    weight_scale: f64,
    centre: [f64; 3],
    is_unit_source: u32,
}

pub struct Part<T> {
    pub samples: Range<usize>,
    pub values: Buffer<Complex<T>>,
    pub band_starts: Buffer<u32>,
    uvw: Buffer<f64>,
    scales: Buffer<f64>,
    weights: Option<Buffer<T>>,
    weight_scale: f64,
    centre: [f64; 3],
    corners: Buffer<u64>,
    offsets: Buffer<T>,
    origins: Buffer<u32>,
    /// From before the sort, so that the first values can arrive while it runs.
    unsorted: Option<Mark>,
}

impl<T: Real> Part<T> {
    /// Queues the sort, and does not wait for it.
    pub fn new(gpu: &Gpu, problem: &Problem<T>, scheme: &Scheme, extent: &Extent) -> Result<Self> {
        let (count, rows, baselines) =
            (extent.samples.len(), extent.rows.len(), &problem.baselines);
        let weights = (problem.weights.as_ref()).map(|weights| &weights[extent.samples.clone()]);
        let [l, m] = scheme.field.centre;
        let mut part = Self {
            samples: extent.samples.clone(),
            values: gpu.allocate(count)?,
            band_starts: gpu.allocate(scheme.tiers() * scheme.bands() + 1)?,
            uvw: gpu.allocate(3 * rows)?,
            weights: weights.map(|_| gpu.allocate(count)).transpose()?,
            weight_scale: problem.weight_scale,
            centre: [l, m, scheme.nu_centre],
            corners: gpu.allocate(count)?,
            offsets: gpu.allocate(if scheme.depth > 1 { 3 } else { 2 } * count)?,
            origins: gpu.allocate(count)?,
            scales: gpu.buffer_from(&baselines.scales()[extent.channels.clone()])?,
            unsorted: None,
        };
        let unsorted = gpu.mark()?;
        for (axis, all) in baselines.uvw().chunks(baselines.rows()).enumerate() {
            let target = part.uvw.span(axis * rows..(axis + 1) * rows);
            gpu.upload_after(&unsorted, &all[extent.rows.clone()], target)?;
        }
        part.sort(gpu, scheme)?;
        if let (Some(weights), Some(target)) = (weights, &part.weights) {
            gpu.upload_after(&unsorted, weights, target.all())?;
        }
        part.unsorted = Some(unsorted);
        Ok(part)
    }

    fn baselines(&self) -> Baselines {
        Baselines {
            uvw: self.uvw.ptr(),
            scales: self.scales.ptr(),
            rows: (self.uvw.all().len() / 3) as u32,
            samples: self.samples.len() as u32,
        }
    }

    pub(super) fn sorted(&self) -> Sorted<T> {
        Sorted {
            corners: self.corners.ptr(),
            offsets: self.offsets.ptr(),
            origins: self.origins.ptr(),
            band_starts: self.band_starts.ptr(),
            count: self.samples.len(),
        }
    }

    fn sort(&self, gpu: &Gpu, scheme: &Scheme) -> Result<()> {
        let index_bits = bits_to_count(self.samples.len());
        let placing = Placing {
            baselines: self.baselines(),
            sorted: self.sorted(),
            layout: scheme.into(),
            items: self.corners.ptr(),
            pixel: scheme.field.pixel,
            first_w: scheme.first_w,
            w_step: scheme.w_step,
            last_plane: (scheme.planes - scheme.depth) as u32,
            index_bits,
            tiers: scheme.tiers() as u32,
        };
        let each_sample = Launch::covering(self.samples.len(), 256);
        let key = index_bits..index_bits + scheme.key_bits();
        // The sort works in the memory that its results will fill.
        sort(
            gpu,
            self.corners.all(),
            self.offsets.all().cast(),
            key,
            |items| {
                gpu.kernel_in::<T>(&PLACE, "make_keys")?
                    .launch(each_sample, &Placing { items, ..placing })
            },
        )?;
        let each_band = Launch::covering(self.band_starts.all().len(), 256);
        gpu.kernel_in::<T>(&PLACE, "find_bands")?
            .launch(each_band, &placing)?;
        gpu.kernel_in::<T>(&PLACE, "place")?
            .launch(each_sample, &placing)
    }

    fn weighted(&self) -> Values<T> {
        Values {
            baselines: self.baselines(),
            values: self.values.ptr(),
            weights: self.weights.as_ref().map_or(Ptr::NULL, Buffer::ptr),
            weight_scale: self.weight_scale,
            centre: self.centre,
            is_unit_source: 0,
        }
    }

    fn change_values(&mut self, gpu: &Gpu, name: &str, values: Values<T>) -> Result<()> {
        self.unsorted = None;
        gpu.kernel_in::<T>(&VALUES, name)?
            .launch(Launch::covering(self.samples.len(), 256), &values)
    }

    /// Makes the values that are to be spread.
    pub fn prepare(&mut self, gpu: &Gpu, scheme: &Scheme, source: Source<T>) -> Result<()> {
        if let Source::Plain(vis) | Source::Weighted(vis) = source {
            let idle = self.unsorted.take().map_or_else(|| gpu.mark(), Ok)?;
            gpu.upload_after(&idle, &vis[self.samples.clone()], self.values.all())?;
        }
        let values = match source {
            Source::Weighted(_) => self.weighted(),
            Source::Plain(_) => Values {
                weights: Ptr::NULL,
                weight_scale: 1.0,
                ..self.weighted()
            },
            Source::UnitSource => Values {
                centre: [0.0, 0.0, -scheme.unit_source_nu()],
                is_unit_source: 1,
                ..self.weighted()
            },
        };
        self.change_values(gpu, "prepare", values)
    }

    /// Turns interpolated values into visibilities.
    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        self.change_values(gpu, "finish", self.weighted())
    }

    /// Turns interpolated values into those that are to be spread.
    pub fn weigh(&mut self, gpu: &Gpu) -> Result<()> {
        self.change_values(gpu, "weigh", self.weighted())
    }
}
