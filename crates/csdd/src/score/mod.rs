//! The CSDD score, `e σ² Σ_k |LoG(B_k)|` over the threshold planes `B_k` of every channel.
//!
//! Each lobe of the LoG has mass `2 / (e σ²)`, so the normalised response of plane `k` is the
//! difference between the centre's and the surround's distribution functions there. Summed over
//! bins two grey levels wide, that is their Wasserstein-1 distance.
//!
//! Neither back end stores a filtered plane. Both keep only the sweeps' states at the edges of
//! tiles or strips, and compute everything between those edges in one go.

pub mod cpu;
pub mod gpu;
mod scale;

use lumex_base::{Device, Error, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

pub use scale::Scale;

use crate::bins::BinnedImage;
use crate::design::{SMALLEST_RECURSIVE_SIGMA, check_sigma};
use crate::lines::gpu::CHUNK;

const MOST_SCALES: usize = 1000;
/// Seconds for one byte of one filtered plane: on one core, and on a mid-range GPU.
const CORE_SECONDS_PER_BYTE: f64 = 0.5e-9;
const GPU_SECONDS_PER_BYTE: f64 = 5e-12;

/// Checks the sigmas that the user knows as `name`.
pub fn check_sigmas(name: &str, sigmas: &[f64]) -> Result<()> {
    if sigmas.len() > MOST_SCALES {
        let count = sigmas.len();
        return Err(Error::bad_size(format!(
            "{name} may have {MOST_SCALES} elements, but has {count}"
        )));
    }
    sigmas
        .iter()
        .try_for_each(|&sigma| check_sigma(name, sigma, SMALLEST_RECURSIVE_SIGMA))
}

/// The units of progress that scoring reports: one for each pixel of each filtered plane.
pub(crate) fn work(image: &BinnedImage, sigmas: &[f64]) -> usize {
    image.pixels() * image.level_count() * sigmas.len()
}

pub(crate) fn cost<T: Real>(image: &BinnedImage, sigmas: &[f64], result_bytes: usize) -> Cost {
    let bytes = work(image, sigmas) as f64 * size_of::<T>() as f64;
    let tiled = [image.height, image.width].map(|length| length.next_multiple_of(CHUNK) as f64);
    let tiled_share = tiled[0] * tiled[1] / image.pixels().max(1) as f64;
    Cost {
        one_core_seconds: bytes * CORE_SECONDS_PER_BYTE,
        kernel_seconds: bytes * tiled_share * GPU_SECONDS_PER_BYTE,
        transferred_bytes: image.pixels() * image.channels.len() + result_bytes,
    }
}

/// Fills `scores` (height × width × sigma) for checked sigmas.
pub fn stack<T: Real>(
    image: &BinnedImage,
    sigmas: &[f64],
    scores: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    run_on(
        device,
        cost::<T>(image, sigmas, size_of_val(scores)),
        monitor,
        |backend| {
            monitor.begin(work(image, sigmas));
            match backend {
                _ if scores.is_empty() => Ok(()),
                Backend::Cpu => cpu::stack(image, sigmas, scores, monitor),
                Backend::Gpu(gpu) => gpu::stack(gpu, image, sigmas, scores, monitor),
            }
        },
    )
}
