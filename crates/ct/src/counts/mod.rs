//! From counts to line integrals: `-ln((counts - dark) / (flat - dark))`, kept finite.

mod cpu;
mod gpu;

use lumex_base::{Array, Device, Elements, Monitor, Real, Result, memory};
use lumex_gpu::{Backend, Cost, run_on};
use rayon::prelude::*;

pub const DEFAULT_FLOOR: f64 = 1e-6;
/// Well among the normal numbers of single.
pub const LEAST_FLOOR: f64 = 1e-30;

/// The elements that are converted at a time, which stay in the first cache.
const BLOCK: usize = 1024;
const CORE_SECONDS_PER_COUNT: f64 = 0.7e-9;
const GPU_SECONDS_PER_COUNT: f64 = 30e-12;

/// The flat and dark fields, repeated to a common period.
pub struct Correction<T> {
    dark: Vec<T>,
    /// `flat - dark`; NaN for a dead pixel.
    span: Vec<T>,
    floor: T,
}

impl<T: Real> Correction<T> {
    /// `frame` is the size of a view, which is not empty. Each of a field's first two lengths is
    /// the frame's, or 1.
    pub fn new(
        frame: [usize; 2],
        fields: [Array; 2],
        floor: f64,
        monitor: &Monitor,
    ) -> Result<Self> {
        let varies = |axis| fields.iter().any(|field| field.length(axis) > 1);
        let height = if varies(1) { frame[1] } else { 1 };
        let width = if varies(0) || varies(1) { frame[0] } else { 1 };
        let period = BLOCK.next_multiple_of(width * height);
        let [flat, dark] = fields.map(|field| {
            let (mean, mut values) = (mean_frame(field, monitor)?, memory::zeroed::<T>(period)?);
            (values.par_chunks_mut(width).enumerate()).for_each(|(v, row)| {
                let source = &mean[v % field.length(1) * field.length(0)..][..field.length(0)];
                for (value, &mean) in row.iter_mut().zip(source.iter().cycle()) {
                    *value = T::from_double(mean);
                }
            });
            Ok(values)
        });
        let (mut span, dark) = (flat?, dark?);
        (span.par_iter_mut().zip(&dark)).for_each(|(value, &dark)| {
            let span = *value - dark;
            let is_alive = span > T::zero() && span.is_finite();
            *value = if is_alive { span } else { T::nan() };
        });
        let floor = T::from_double(floor);
        Ok(Self { dark, span, floor })
    }

    /// Returns how many values were clamped.
    pub fn apply(
        &self,
        counts: Elements,
        integrals: &mut [T],
        device: Device,
        monitor: &Monitor,
    ) -> Result<usize> {
        let cost = Cost {
            one_core_seconds: counts.len() as f64 * CORE_SECONDS_PER_COUNT,
            kernel_seconds: counts.len() as f64 * GPU_SECONDS_PER_COUNT,
            transferred_bytes: counts.bytes().len()
                + size_of_val(integrals)
                + 2 * size_of_val(&*self.dark),
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(counts.len());
            match backend {
                Backend::Cpu => cpu::apply(self, counts, integrals, monitor),
                Backend::Gpu(gpu) => gpu::apply(gpu, self, counts, integrals, monitor),
            }
        })
    }
}

fn mean_frame(stack: Array, monitor: &Monitor) -> Result<Vec<f64>> {
    let pixels = stack.length(0) * stack.length(1);
    let (frames, mut mean) = (
        stack.elements.len() / pixels,
        memory::zeroed::<f64>(pixels)?,
    );
    (mean.par_chunks_mut(BLOCK).enumerate()).try_for_each(|(block, sums)| {
        let values = &mut [0.0_f64; BLOCK][..sums.len()];
        for frame in 0..frames {
            let first = frame * pixels + block * BLOCK;
            (stack.elements.slice(first..first + sums.len())).read_into(values);
            for (sum, value) in sums.iter_mut().zip(&*values) {
                *sum += value;
            }
            monitor.check()?;
        }
        sums.iter_mut().for_each(|sum| *sum /= frames as f64);
        monitor.check()
    })?;
    Ok(mean)
}
