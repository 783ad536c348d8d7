//! Scoring probes on the GPU.

use lumex_base::{Monitor, Real, Result, memory};
use lumex_gpu::{Buffer, Gpu, Kernel, Launch, Ptr};
use lumex_kernels::cryoem::REFINE;

use super::scene::{Patch, Probe, Scene, Score};
use crate::templates::gpu::Maker;
use crate::templates::{Pose, Recipe};

/// As in `refine.cu`.
const BAND_ROWS: usize = 32;
const WARP: usize = 32;
const THREADS: u32 = 128;

/// Enough to fill the device, and to make the wait for each batch's scores negligible.
const MOST_BATCH_BYTES: usize = 256 << 20;
const MOST_TEMPLATES: usize = 8192;
/// The bands of one launch, which then takes a few milliseconds at most.
const MOST_BANDS: usize = 1 << 16;

#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    scene: Ptr<T>,
    templates: Ptr<T>,
    probes: Ptr<Probe>,
    sums: Ptr<Patch<T>>,
    pitch: u32,
    width: u32,
    bands: u32,
    count: u32,
}

pub struct Scorer<'a, T: Real> {
    gpu: &'a Gpu,
    kernel: Kernel<'a>,
    maker: Maker<'a, T>,
    scene: &'a Scene<T>,
    pixels: Buffer<T>,
    templates: Buffer<T>,
    probes: Buffer<Probe>,
    /// For each band of rows of each probe.
    sums: Buffer<Patch<T>>,
}

impl<'a, T: Real> Scorer<'a, T> {
    pub fn new(
        gpu: &'a Gpu,
        scene: &'a Scene<T>,
        recipe: &'a Recipe,
        trials: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let pixels = gpu.buffer_from(&scene.pixels)?;
        // The map's spectrum needs most of the memory.
        let spare = gpu.available_memory()? / 16;
        let capacity = (spare.min(MOST_BATCH_BYTES) / (scene.area() * size_of::<T>()))
            .clamp(1, trials.min(MOST_TEMPLATES));
        let bands = scene.width.div_ceil(BAND_ROWS);
        let launched = ((spare / size_of::<Patch<T>>()).min(MOST_BANDS) / bands).max(1);
        let templates = gpu.allocate(capacity * scene.area())?;
        let (probes, sums) = (gpu.allocate(launched)?, gpu.allocate(launched * bands)?);
        Ok(Self {
            gpu,
            kernel: gpu.kernel_in::<T>(&REFINE, "score_probes")?,
            maker: Maker::new(gpu, recipe, gpu.available_memory()?, monitor)?,
            scene,
            pixels,
            templates,
            probes,
            sums,
        })
    }

    fn band_sums(&self, probes: &[Probe], bands: usize) -> Result<Vec<Patch<T>>> {
        self.gpu.upload(probes, self.probes.span(0..probes.len()))?;
        let arguments = Arguments {
            scene: self.pixels.ptr(),
            templates: self.templates.ptr(),
            probes: self.probes.ptr(),
            sums: self.sums.ptr(),
            pitch: self.scene.pitch as u32,
            width: self.scene.width as u32,
            bands: bands as u32,
            count: probes.len() as u32,
        };
        let mut sums = memory::zeroed(probes.len() * bands)?;
        (self.kernel).launch(Launch::covering(sums.len() * WARP, THREADS), &arguments)?;
        (self.gpu).download(self.sums.span(0..sums.len()), &mut sums)?;
        Ok(sums)
    }
}

impl<T: Real> Score for Scorer<'_, T> {
    fn capacity(&self) -> usize {
        self.templates.all().len() / self.scene.area()
    }

    fn score(
        &mut self,
        poses: &[Pose],
        probes: &[Probe],
        monitor: &Monitor,
    ) -> Result<Vec<Patch<f64>>> {
        let templates = self.templates.span(0..poses.len() * self.scene.area());
        self.maker.make(poses, templates, monitor)?;
        let bands = self.scene.width.div_ceil(BAND_ROWS);
        let mut patches = Vec::new();
        for probes in probes.chunks(self.probes.all().len()) {
            patches.extend(self.band_sums(probes, bands)?.chunks(bands).map(total));
            monitor.check()?;
        }
        Ok(patches)
    }
}

fn total<T: Real>(bands: &[Patch<T>]) -> Patch<f64> {
    let sum = |x: usize, y: usize| bands.iter().map(|band| band[y][x].to_double()).sum();
    [0, 1, 2].map(|y| [0, 1, 2].map(|x| sum(x, y)))
}
