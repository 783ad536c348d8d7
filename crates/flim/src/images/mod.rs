//! From a frame's tally to its images, without the decays leaving their back end.
//!
//! Aligning a line multiplies its phasors by one factor, and binning adds their sums. So neither
//! touches the decays: they are reduced to three sums a pixel first, and time zero can lie between
//! bins.

mod cpu;
pub mod gpu;

use lumex_base::{Error, Monitor, Real, Result, memory};
use lumex_gpu::Backend;
use num_complex::Complex64;

use crate::align::{Alignment, locate_pulses};
use crate::binning::Window;
use crate::count::{Counts, Scan, Tally};
use crate::decays::{Decays, Timing, angular};
use crate::phasor::{basis, calibration};

/// Hands each tally of a frame, with its first row, to the function that it is given.
pub type Produce<'a> = &'a mut dyn FnMut(&mut dyn FnMut(usize, &Tally) -> Result<()>) -> Result<()>;

pub struct Imaging {
    pub scan: Scan,
    /// Given times are in ns.
    pub alignment: Alignment,
    pub window: Window,
    pub least_photons: f64,
    /// Multiplies every phasor.
    pub calibration: Complex64,
}

/// Images to fill, and each row's time zero in ns.
pub struct Images<'a, T> {
    pub intensity: &'a mut [T],
    /// The binned photons, g, s, and the lifetimes from phase and from modulation.
    pub binned: [&'a mut [T]; 5],
    pub time_zero: &'a mut [f64],
}

impl Imaging {
    fn omega(&self) -> f64 {
        angular(self.scan.timing.frequency)
    }

    fn basis<T: Real>(&self) -> Vec<[T; 2]> {
        let basis = basis(self.omega(), self.scan.timing, self.scan.shape.bins);
        basis.map(|z| [z.re, z.im].map(T::from_double)).collect()
    }

    /// Refuses a reference that cannot be aligned as the frame is.
    pub fn check_reference(&self, lifetime: f64) -> Result<()> {
        match &self.alignment {
            Alignment::Given(times) if times.len() > 1 => Err(Error::bad_value(
                "a time for each line in Align says nothing of the Reference's lines; calibrate \
                 with Align 'edge', 'peak' or 'none'",
            )),
            Alignment::Find(_) if lifetime == 0.0 => Err(Error::bad_value(
                "an IRF does not rise as a decay does, so aligning both would miscalibrate; use a dye \
                 as Reference, or none, or 'Align', 'none' if the lines do not drift",
            )),
            _ => Ok(()),
        }
    }

    /// Calibrates against a sample of known lifetime, whose lines are aligned like the frame's.
    pub fn calibrate(&mut self, reference: Decays, lifetime: f64, monitor: &Monitor) -> Result<()> {
        let (shape, omega) = (reference.cube.shape, self.omega());
        let mut sums = memory::zeroed(shape.rows * shape.bins)?;
        let mut time_zero = memory::zeroed(shape.rows)?;
        if shape.pixels() > 0 {
            crate::align::sum_lines(reference.cube, &mut sums, monitor)?;
        }
        self.find_time_zero(0, || Ok(sums.clone()), reference.timing, &mut time_zero)?;
        let turns: Vec<_> = time_zero
            .iter()
            .map(|time| Complex64::cis(-omega * time))
            .collect();
        let mut sum = Complex64::ZERO;
        for (z, lines) in
            basis(omega, reference.timing, shape.bins).zip(sums.chunks(shape.rows.max(1)))
        {
            sum += z * lines
                .iter()
                .zip(&turns)
                .map(|(count, turn)| count * turn)
                .sum::<Complex64>();
        }
        self.calibration = calibration(sum / sums.iter().sum::<f64>(), omega, lifetime)?;
        Ok(())
    }

    /// Fills `time_zero` for the lines from `first_row`, whose sums are rows x bins.
    fn find_time_zero(
        &self,
        first_row: usize,
        line_sums: impl FnOnce() -> Result<Vec<f64>>,
        timing: Timing,
        time_zero: &mut [f64],
    ) -> Result<()> {
        match &self.alignment {
            Alignment::Given(times) if times.len() == 1 => time_zero.fill(times[0]),
            Alignment::Given(times) => {
                time_zero.copy_from_slice(&times[first_row..][..time_zero.len()])
            }
            Alignment::Find(method) => {
                locate_pulses(*method, &line_sums()?, timing, time_zero);
                time_zero
                    .iter_mut()
                    .for_each(|time| *time *= timing.bin_width);
            }
        }
        Ok(())
    }

    /// The factor for the phasors of each line of a tally, whose time zeros it also notes.
    fn turns<T: Real>(
        &self,
        first_row: usize,
        tally: &Tally,
        line_sums: impl FnOnce() -> Result<Vec<f64>>,
        time_zero: &mut [f64],
    ) -> Result<Vec<[T; 2]>> {
        let time_zero = &mut time_zero[first_row..][..tally.scan.shape.rows];
        self.find_time_zero(first_row, line_sums, self.scan.timing, time_zero)?;
        let turn = |time: &f64| self.calibration * Complex64::cis(-self.omega() * time);
        Ok(time_zero
            .iter()
            .map(turn)
            .map(|z| [z.re, z.im].map(T::from_double))
            .collect())
    }

    pub fn run<T: Real>(
        &self,
        backend: Backend,
        produce: Produce,
        images: &mut Images<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        match backend {
            _ if images.intensity.is_empty() => Ok(()),
            Backend::Cpu => {
                let mut sums = cpu::Sums::new(self)?;
                produce(&mut |first_row, tally| {
                    let Counts::Host(counts) = &tally.counts else {
                        unreachable!("a tally stays on its back end");
                    };
                    let line_sums = || cpu::sum_lines(counts, tally.scan.shape);
                    sums.add(
                        first_row,
                        counts,
                        &self.turns(first_row, tally, line_sums, images.time_zero)?,
                        monitor,
                    )
                })?;
                sums.finish(images, monitor)
            }
            Backend::Gpu(gpu) => {
                let sums = gpu::Sums::new(gpu, self)?;
                produce(&mut |first_row, tally| sums.add(first_row, tally, images.time_zero))?;
                sums.finish()?;
                sums.download(images)
            }
        }
    }
}

/// The original program's code for g or s. Negative values and NaN give 0.
pub fn encode<T: Real>(value: T) -> u16 {
    (1e4 * value.to_double()) as u16
}
