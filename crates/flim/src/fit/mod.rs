//! Poisson fits of one to three exponentials and a background to every pixel.
//!
//! What concerns the whole image (the window, the shift, shared lifetimes) is settled first, on the
//! host and in double. A back end then runs one [`Problem`] on each pixel by itself.

mod cpu;
mod evaluate;
mod excitation;
mod global;
pub mod gpu;
mod linear;
mod live;
pub mod model;
mod pooled;
pub mod problem;
pub mod results;
mod search;
mod shift;
mod tail;

use std::cell::LazyCell;
use std::ops::Range;

use lumex_base::{Device, Monitor, Real, Result, memory};
use lumex_gpu::{Backend, Cost, run_on};

use self::model::Model;
use self::problem::{Problem, Record, Unknowns};
use self::results::Results;
use crate::decays::Decays;
use crate::phasor::Reference;

/// Seconds for one bin of one component's fit: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_BIN: f64 = 10e-9;
const GPU_SECONDS_PER_BIN: f64 = 0.1e-9;
/// However few the pixels, one GPU thread takes this long over each bin.
const GPU_LATENCY_PER_BIN: f64 = 2e-6;

/// What the fit knows of the excitation. Times are in ns.
pub enum Excitation {
    /// Nothing, so only the tail is fitted.
    Unknown { time_zero: Option<f64> },
    /// An instrument response, or a dye's decay.
    Measured {
        name: String,
        reference: Reference,
        shift: Shift,
    },
}

/// The delay of a measured excitation.
#[derive(Debug, Clone, Copy)]
pub enum Shift {
    /// Taken as 0, with a warning if the decays say otherwise.
    Unstated,
    Given(f64),
    Fitted,
}

pub struct Fit<'a> {
    pub decays: Decays<'a>,
    pub unknowns: Unknowns,
    /// Bins, counted from 0.
    pub window: Option<Range<usize>>,
    pub mask: Option<Vec<bool>>,
    pub is_global: bool,
}

impl Fit<'_> {
    /// The model of a decay, and the shift in ns that it has been given.
    pub fn model(&self, excitation: &Excitation, monitor: &Monitor) -> Result<(Model, f64)> {
        let timing = self.decays.timing;
        // A pass over the whole cube, which a given window and shift do not need.
        let summed = LazyCell::new(|| {
            let sums = self.decays.cube.summed(self.mask.as_deref());
            // A pixel with a wild negative count must not pass for the foot of the pulse.
            sums.iter().map(|count| count.max(0.0)).collect::<Vec<_>>()
        });
        let (model, shift) = match excitation {
            Excitation::Unknown { time_zero } => {
                let time_zero = time_zero.map(|time| time / timing.bin_width);
                let delays = tail::delays(summed.to_vec(), timing, self.window.clone(), time_zero)?;
                (Model::tail(delays, timing), 0.0)
            }
            Excitation::Measured {
                name,
                reference,
                shift,
            } => {
                let window = self
                    .window
                    .clone()
                    .unwrap_or_else(|| live::live_bins(&summed));
                let source = model::Source::new(name, reference, timing, window)?;
                let shift = match shift {
                    Shift::Unstated => {
                        shift::check(self, &source, &summed, monitor).map(|()| 0.0)?
                    }
                    Shift::Given(shift) => shift / timing.bin_width,
                    Shift::Fitted => shift::find(self, &source, monitor)?,
                };
                (source.delayed(shift)?, shift * timing.bin_width)
            }
        };
        Ok((model, shift))
    }

    pub fn run<T: Real>(
        &self,
        model: &Model,
        results: Results<T>,
        device: Device,
        monitor: &Monitor,
    ) -> Result<()> {
        let (cube, mask) = (self.decays.cube, self.mask.as_deref());
        if cube.shape.pixels() == 0 {
            return Ok(());
        }
        let mut problem = Problem::new(model, self.unknowns)?;
        let shared = (self.is_global).then(|| global::lifetimes(self, &problem, monitor));
        let shared = shared.transpose()?.flatten();
        if let Some(shared) = &shared {
            problem.unknowns.log_lifetimes = shared.log_lifetimes;
        }

        let mut records = memory::zeroed::<Record<T>>(cube.shape.pixels())?;
        let work = (problem.used_bins * problem.unknowns.components * size_of::<T>() / 4) as f64;
        let fitted = mask.map_or(records.len(), |mask| mask.iter().filter(|&&is| is).count());
        let cost = Cost {
            one_core_seconds: work * fitted as f64 * CORE_SECONDS_PER_BIN,
            kernel_seconds: work * (fitted as f64 * GPU_SECONDS_PER_BIN + GPU_LATENCY_PER_BIN),
            transferred_bytes: cube.elements.bytes().len() + size_of_val(&records[..]),
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(records.len());
            match backend {
                Backend::Cpu => {
                    cpu::fit::<T, _>(&problem, cube, mask, &mut records, Record::new, monitor)
                }
                Backend::Gpu(gpu) => gpu::fit(gpu, &problem, cube, mask, &mut records, monitor),
            }
        })?;
        results.fill(&problem, shared.as_ref(), &records);
        Ok(())
    }
}
