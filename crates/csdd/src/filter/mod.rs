//! Separable filters of N-D arrays, and sums of them.

mod cpu;
mod gaussian;
pub mod gpu;
mod omit_nan;
mod trips;

use lumex_base::{Array, Device, ElementsMut, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

pub use gaussian::{Gaussian, Orders};

use crate::lines::{LineFilter, Lines, Padding};

/// Seconds for one pass over one byte: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_BYTE: f64 = 0.55e-9;
const GPU_SECONDS_PER_BYTE: f64 = 5e-12;

/// One filter along one dimension, counted from 0.
#[derive(Debug, Clone, Copy)]
pub struct Pass {
    pub dimension: usize,
    pub filter: LineFilter,
}

impl Pass {
    fn lines(&self, shape: &[usize]) -> Lines {
        Lines::along(self.dimension, shape)
    }
}

/// The sum of some terms, each of which applies its passes in turn to the input.
#[derive(Debug, Clone)]
pub struct Filter {
    /// Never empty. Only a lone term may have no pass.
    terms: Vec<Vec<Pass>>,
    padding: Padding,
}

impl Filter {
    /// A sum of terms that each filter along rows and along columns; `None` skips a direction.
    pub fn of_rows_and_columns(terms: &[[Option<LineFilter>; 2]]) -> Self {
        let passes = |&[rows, columns]: &[Option<LineFilter>; 2]| {
            let passes = [columns, rows].into_iter().enumerate();
            passes
                .filter_map(|(dimension, filter)| {
                    Some(Pass {
                        dimension,
                        filter: filter?,
                    })
                })
                .collect()
        };
        Self {
            terms: terms.iter().map(passes).collect(),
            padding: Padding::Replicate,
        }
    }

    fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.terms.iter().flatten()
    }

    /// The units of progress that filtering so many elements reports.
    pub fn work(&self, elements: usize) -> usize {
        elements * self.passes().count()
    }

    fn cost<T: Real>(&self, elements: usize, transferred_bytes: usize) -> Cost {
        let bytes = (self.work(elements) * size_of::<T>()) as f64;
        Cost {
            one_core_seconds: bytes * CORE_SECONDS_PER_BYTE,
            kernel_seconds: bytes * GPU_SECONDS_PER_BYTE,
            transferred_bytes,
        }
    }

    /// Computes in `T`, whatever the classes of `input` and `output`.
    pub fn apply<T: Real>(
        &self,
        input: Array,
        output: &mut ElementsMut,
        device: Device,
        monitor: &Monitor,
    ) -> Result<()> {
        let length = input.elements.len();
        let cost = self.cost::<T>(length, input.elements.bytes().len() + output.bytes().len());
        run_on(device, cost, monitor, |backend| {
            monitor.begin(self.work(length));
            self.apply_on::<T>(backend, input, output, monitor)
        })
    }

    fn apply_on<T: Real>(
        &self,
        backend: Backend,
        input: Array,
        output: &mut ElementsMut,
        monitor: &Monitor,
    ) -> Result<()> {
        match backend {
            _ if input.elements.is_empty() => Ok(()),
            // Even double would round the widest integers.
            _ if self.passes().next().is_none() && input.class() == output.class() => {
                output.bytes().copy_from_slice(input.elements.bytes());
                Ok(())
            }
            Backend::Cpu => cpu::apply::<T>(self, input, output, monitor),
            Backend::Gpu(gpu) => gpu::apply::<T>(gpu, self, input, output, monitor),
        }
    }
}
