//! An array kept on its device, and sampled between its elements.

mod cpu;
mod gpu;

use lumex_base::{Device, Elements, Monitor, Placement, Real, Result};
use lumex_gpu::{Backend, Cost, Sampling, run_on, run_on_gpu};

/// Values copied between two looks at the monitor.
const PIECE: usize = 1 << 26;

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub size: [usize; 3],
    pub channels: usize,
    pub sampling: Sampling,
}

impl Layout {
    fn texels(&self) -> usize {
        self.size.iter().product()
    }
}

pub enum Texture<T> {
    Cpu(cpu::Texture<T>),
    /// With the GPU's number.
    Gpu(usize, gpu::Texture<T>),
}

impl<T: Real> Texture<T> {
    pub fn new(
        layout: Layout,
        values: Elements,
        device: Device,
        monitor: &Monitor,
    ) -> Result<Self> {
        // As if it will be sampled at as many points as it has texels.
        let point_bytes = 3 * size_of::<f64>() + layout.channels * size_of::<T>();
        let cost = Cost {
            one_core_seconds: values.len() as f64 * 20e-9,
            kernel_seconds: values.len() as f64 * 50e-12,
            transferred_bytes: values.bytes().len() + layout.texels() * point_bytes,
        };
        run_on(device, cost, monitor, |backend| {
            monitor.begin(values.len());
            match (backend, monitor.placement()) {
                (Backend::Gpu(gpu), Some(Placement::Gpu(number))) => {
                    let texture = gpu::Texture::new(gpu, layout, values, monitor)?;
                    Ok(Self::Gpu(number, texture))
                }
                _ => cpu::Texture::new(layout, values, monitor).map(Self::Cpu),
            }
        })
    }

    /// Whether its weights have full precision, asked for or not.
    pub fn is_exact(&self) -> bool {
        match self {
            Self::Cpu(_) => true,
            Self::Gpu(_, texture) => texture.is_exact,
        }
    }

    /// `points` is n x 3, in indices from 1, and `values` n x channels. A NaN gives NaN.
    pub fn sample(&self, points: Elements, values: &mut [T], monitor: &Monitor) -> Result<()> {
        monitor.begin(values.len());
        match self {
            Self::Cpu(texture) => {
                monitor.place(Placement::Cpu);
                texture.sample(points, values, monitor)
            }
            Self::Gpu(number, texture) => {
                texture.require_alive()?;
                run_on_gpu(*number, monitor, |gpu| {
                    texture.sample(gpu, points, values, monitor)
                })
            }
        }
    }
}
