//! Local refinement of particles: their orientation, position and defocus.

mod climb;
mod cpu;
mod gpu;
mod lattice;
mod scene;
mod trials;

use lumex_base::{Device, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use self::lattice::Lattice;
use self::scene::Scene;
use self::trials::Plan;
use crate::peaks::Particle;
use crate::search::Scoring;

/// For each pixel of a template: making it, and scoring it at nine positions.
const CORE_SECONDS: f64 = 15e-9;
const KERNEL_SECONDS: f64 = 60e-12;
/// Planning cuFFT's transforms.
const GPU_START_SECONDS: f64 = 0.1;
/// For each value of the map, which the CPU pads and transforms.
const MAP_SECONDS: f64 = 100e-9;

/// How far a parameter may move either way, and its smallest move.
#[derive(Debug, Clone, Copy)]
pub struct Freedom {
    pub range: f64,
    pub step: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub angle: Freedom,
    pub defocus: Freedom,
    /// In pixels, along each axis.
    pub shift: usize,
    pub is_subpixel: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let freedom = |range, step| Freedom { range, step };
        Self {
            angle: freedom(2.5, 0.1),
            defocus: freedom(200.0, 10.0),
            shift: 2,
            is_subpixel: false,
        }
    }
}

/// The changes of angle and of defocus that a score's peak certainly outlasts: a period of the
/// finest detail at the rim of a particle that half fills its box, and a quarter of a CTF ring.
fn peak_widths(scoring: &Scoring) -> [f64; 2] {
    let pixel_size = scoring.optics.pixel_size;
    let band_limit = scoring.weighting.resolution.map_or(0.0, |[_, high]| high);
    let detail = band_limit.max(2.0 * pixel_size.max(scoring.model.pixel_size));
    let radius = scoring.box_size as f64 * pixel_size / 4.0;
    let turns = scoring.optics.ctf().turns_per_angstrom(detail.recip(), 0.0);
    [(detail / radius).to_degrees(), 0.25 / turns.abs()]
}

/// Each particle at its best, with its score there. Their nearest pixels must be in the micrograph.
pub fn run<T: Real>(
    scoring: &Scoring,
    particles: &[Particle],
    limits: &Limits,
    device: Device,
    monitor: &Monitor,
) -> Result<Vec<(Particle, f64)>> {
    let (size, (image, recipe)) = (scoring.size(), scoring.weigh::<T>(monitor)?);
    let scene = Scene::new(image, size, recipe.width())?;
    let plan = Plan {
        lattice: Lattice::new(limits, peak_widths(scoring)),
        limits: *limits,
        size,
    };

    let trials = particles.len() * climb::usual_trials(&plan.lattice);
    let pixels = trials as f64 * scene.area() as f64;
    let map = scoring.model.values;
    let cost = Cost {
        one_core_seconds: pixels * CORE_SECONDS + map.len() as f64 * MAP_SECONDS,
        kernel_seconds: GPU_START_SECONDS + pixels * KERNEL_SECONDS,
        transferred_bytes: size_of_val(&scene.pixels[..]) + map.bytes().len(),
    };
    run_on(device, cost, monitor, |backend| match backend {
        _ if particles.is_empty() => Ok(Vec::new()),
        Backend::Cpu => {
            let mut scorer = cpu::Scorer::new(&scene, &recipe, trials, monitor)?;
            climb::run(&plan, particles, &mut scorer, monitor)
        }
        Backend::Gpu(gpu) => {
            let mut scorer = gpu::Scorer::new(gpu, &scene, &recipe, trials, monitor)?;
            climb::run(&plan, particles, &mut scorer, monitor)
        }
    })
}
