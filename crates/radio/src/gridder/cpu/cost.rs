//! What a scheme costs on one core. The constants were measured with AVX2.

use lumex_base::{Real, Result};
use lumex_lanes::fft;

use super::blocks::Sheet;
use crate::gridder::Problem;
use crate::gridder::scheme::Scheme;

const VECTOR_BYTES: usize = 32;
/// To sort a sample, move its value and evaluate its window.
const SAMPLE_SECONDS: f64 = 55e-9;
/// To add one vector to the grid.
const SPREAD_SECONDS: f64 = 0.6e-9;
/// For a unit of [`fft::work`], on a vector of lines.
const FFT_SECONDS: f64 = 1e-9;
/// For a vector of pixels in one plane.
const SCREEN_SECONDS: f64 = 5e-9;

pub fn cheapest<T: Real>(problem: &Problem<T>) -> Result<Scheme> {
    Scheme::choose(problem, fft::good_length, |scheme| seconds(problem, scheme))
}

/// Roughly what one application takes. Quick, and never fails.
pub fn one_core_seconds<T: Real>(problem: &Problem<T>) -> f64 {
    cheapest(problem).map_or(0.0, |scheme| seconds(problem, &scheme))
}

fn seconds<T: Real>(problem: &Problem<T>, scheme: &Scheme) -> f64 {
    let (lanes, support) = (VECTOR_BYTES / size_of::<T>(), scheme.window.support);
    let samples = problem.baselines.samples();
    let vectors = scheme.depth * support * Sheet::new(support, lanes).vectors;
    let spreading = samples as f64 * (SAMPLE_SECONDS + SPREAD_SECONDS * vectors as f64);

    let occupied = (2.0 * problem.baselines.extent(0)[1] * scheme.field.pixel[0]).min(1.0);
    let transforms = occupied * scheme.grid[0] as f64 * fft::work(scheme.grid[1])
        + scheme.field.size[1] as f64 * fft::work(scheme.grid[0]);
    let plane = FFT_SECONDS * transforms + SCREEN_SECONDS * scheme.field.pixels() as f64;
    spreading + scheme.planes.min(samples * scheme.depth) as f64 * plane / lanes as f64
}
