//! Plain projections of a map.

use lumex_base::{Device, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use super::sampling::{Sampling, Slice};
use super::{Model, Pose, cpu, gpu};

/// A direction, and how many pixels the image is then moved by.
#[derive(Debug, Clone, Copy)]
pub struct Projection {
    pub euler: [f64; 3],
    pub shift: [f64; 2],
}

impl Projection {
    fn slice(&self, sampling: &Sampling) -> Slice {
        let size = sampling.box_size as f64;
        let pose = Pose {
            view: 0,
            euler: self.euler,
            defocus_offset: 0.0,
        };
        Slice {
            ramp: self.shift.map(|shift| -(shift % size) / size),
            ..sampling.slice(&pose)
        }
    }
}

fn cost<T>(size: usize, count: usize) -> Cost {
    /// A first call plans its FFTs.
    const PLANNING_SECONDS: f64 = 0.3;
    let (voxels, pixels) = (size.pow(3), count * size.pow(2));
    let [volume, images] = [voxels, pixels].map(|length| (length * size_of::<T>()) as f64);
    Cost {
        one_core_seconds: volume * 15e-9 + images * 3e-9,
        kernel_seconds: PLANNING_SECONDS + volume * 5e-11 + images * 1e-11,
        transferred_bytes: (voxels + pixels) * size_of::<T>(),
    }
}

/// Writes `size²` values for each projection.
pub fn run<T: Real>(
    map: Model,
    projections: &[Projection],
    images: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let slice_of = |sampling: &Sampling, projection: &Projection| projection.slice(sampling);
    let cost = cost::<T>(map.size, projections.len());
    run_on(device, cost, monitor, |backend| {
        let sampling = Sampling::new(map, map.size, map.pixel_size, usize::MAX, monitor)?;
        match backend {
            _ if projections.is_empty() => Ok(()),
            Backend::Cpu => cpu::project(sampling, projections, slice_of, images, monitor),
            Backend::Gpu(gpu) => {
                gpu::project(gpu, &sampling, projections, slice_of, images, monitor)
            }
        }
    })
}
