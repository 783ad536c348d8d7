//! The CTF at frequencies of the user's choice.

use lumex_base::{Array, Device, Elements, Error, Monitor, Real, Result, describe_shape};
use lumex_gpu::{Backend, Cost, run_on};

use super::{Ctf, Optics, cpu, gpu};
use crate::filters::images::require_finite;

const MOST_VALUES: usize = 1 << 32;
const ONE_CORE_SECONDS_PER_VALUE: f64 = 15e-9;
const KERNEL_SECONDS_PER_VALUE: f64 = 20e-12;

/// kx or ky. Value `i` of the result takes its element `i / repeat`, modulo its length.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a> {
    pub elements: Elements<'a>,
    pub repeat: usize,
}

pub struct Samples<'a> {
    pub shape: Vec<usize>,
    arrays: [Array<'a>; 2],
    pub(super) axes: [Axis<'a>; 2],
    pub(super) ctf: Ctf,
    /// The envelope is `exp(decay · s²)`.
    pub(super) decay: f64,
}

impl<'a> Samples<'a> {
    pub fn new(optics: &Optics, b_factor: f64, kx: Array<'a>, ky: Array<'a>) -> Result<Self> {
        let (shape, repeats) = match (kx.shape, ky.shape) {
            (a, b) if a == b => (a.to_vec(), [1, 1]),
            ([1, 1], shape) | (shape, [1, 1]) => (shape.to_vec(), [1, 1]),
            (&[rows, 1], &[1, columns]) => (vec![rows, columns], [1, rows]),
            (&[1, columns], &[rows, 1]) => (vec![rows, columns], [rows, 1]),
            (a, b) => {
                return Err(Error::bad_size(format!(
                    "kx and ky must have one size, or be a column and a row, or one of them a \
                     scalar, but are {} and {}",
                    describe_shape(a),
                    describe_shape(b)
                )));
            }
        };
        if shape
            .iter()
            .fold(1_usize, |count, &n| count.saturating_mul(n))
            > MOST_VALUES
        {
            let shape = describe_shape(&shape);
            let message = format!("kx and ky may give {MOST_VALUES} values, but give {shape}");
            return Err(Error::rejected("tooLarge", message));
        }
        let arrays = [kx, ky];
        Ok(Self {
            shape,
            arrays,
            axes: [0, 1].map(|k| Axis {
                elements: arrays[k].elements,
                repeat: repeats[k],
            }),
            ctf: optics.ctf(),
            decay: -b_factor / 4.0,
        })
    }

    pub fn evaluate<T: Real>(
        &self,
        values: &mut [T],
        device: Device,
        monitor: &Monitor,
    ) -> Result<()> {
        require_finite("kx", self.arrays[0])?;
        require_finite("ky", self.arrays[1])?;
        let inputs: usize = self
            .axes
            .iter()
            .map(|axis| axis.elements.bytes().len())
            .sum();
        let cost = Cost {
            one_core_seconds: ONE_CORE_SECONDS_PER_VALUE * values.len() as f64,
            kernel_seconds: KERNEL_SECONDS_PER_VALUE * values.len() as f64,
            transferred_bytes: inputs + size_of_val(values),
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(values.len());
            match backend {
                _ if values.is_empty() => Ok(()),
                Backend::Cpu => cpu::evaluate(self, values, monitor),
                Backend::Gpu(device) => gpu::evaluate(device, self, values, monitor),
            }
        })
    }
}
