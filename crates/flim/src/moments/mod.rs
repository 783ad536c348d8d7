//! Weighted means over each pixel's bins, which phasors and arrival times both are.

mod cpu;
pub mod gpu;

use lumex_base::{Device, Monitor, Real, Result, memory};
use lumex_gpu::{Backend, Cost, run_on};

use crate::decays::Cube;

/// Seconds for one count and one pair of weights: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_COUNT: f64 = 0.2e-9;
const GPU_SECONDS_PER_COUNT: f64 = 5e-12;

pub struct Moments {
    /// The bins that are used, from the first.
    pub bins: usize,
    /// How much of the last used bin counts.
    pub last_share: f64,
    /// Sets of one pair of weights for each used bin.
    pub weights: Vec<[f64; 2]>,
    /// Fewer photons, or none, give NaN.
    pub least_photons: f64,
}

/// Images to fill: `Σ weight y / Σ y` in one plane for each set of weights, and `Σ y`.
pub struct Means<'a, T> {
    pub first: &'a mut [T],
    /// May be left out.
    pub second: Option<&'a mut [T]>,
    pub photons: &'a mut [T],
}

impl Moments {
    fn sets(&self) -> usize {
        self.weights.len() / self.bins
    }

    pub fn weights_as<T: Real>(&self) -> Result<Vec<[T; 2]>> {
        let mut weights = Vec::new();
        memory::reserve(&mut weights, self.weights.len())?;
        weights.extend(self.weights.iter().map(|pair| pair.map(T::from_double)));
        Ok(weights)
    }

    pub fn run<T: Real>(
        &self,
        cube: Cube,
        mut means: Means<T>,
        device: Device,
        monitor: &Monitor,
    ) -> Result<()> {
        let products = (cube.shape.pixels() * self.weights.len()) as f64;
        let cost = Cost {
            one_core_seconds: products * CORE_SECONDS_PER_COUNT,
            kernel_seconds: products * GPU_SECONDS_PER_COUNT,
            transferred_bytes: cube.elements.bytes().len() + 3 * size_of_val(means.first),
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(means.first.len());
            match backend {
                _ if means.photons.is_empty() => Ok(()),
                Backend::Cpu => cpu::run(self, cube, &mut means, monitor),
                Backend::Gpu(gpu) => gpu::run(gpu, self, cube, &mut means, monitor),
            }
        })
    }
}
