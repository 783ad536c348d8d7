//! The default weight of the total variation: enough to flatten what noise puts into `A' b`.

use crate::solve::Problem;

/// Near the least error on sparse scans of phantoms, with noise from 0.5% to 5% of the peak.
const STRENGTH: f64 = 0.7;
/// At edges, voxels misfit even noiseless data by about what this many of them add to a ray.
const MISFIT_VOXELS: f64 = 4.0;
/// The same relative to the data's RMS, at most, which only the coarsest grids reach.
const LARGEST_MISFIT: f64 = 0.08;
const NOISE_SAMPLES: usize = 1 << 16;
/// The median of `|a - 2b + c|` for independent values of unit normal noise.
const MEDIAN_BEND: f64 = 1.652_156;

/// The noise's standard deviation, from second differences along u at evenly spread pixels.
/// Exactly flat places are masked or clipped air, which says nothing of it.
fn noise(problem: &Problem) -> f64 {
    let (width, projections) = (problem.scan.panel.size[0], problem.projections);
    let per_row = width.saturating_sub(2);
    let places = projections.len() / width * per_row;
    let samples = places.min(NOISE_SAMPLES);
    let bend = |sample: usize| {
        // A fixed stride could keep to a few columns of the panel.
        let place = sample * places / samples + sample % (places / samples);
        let (first, mut values) = (place / per_row * width + place % per_row, [0.0_f64; 3]);
        projections.slice(first..first + 3).read_into(&mut values);
        (values[0] - 2.0 * values[1] + values[2]).abs()
    };
    let mut bends: Vec<_> = (0..samples).map(bend).filter(|&bend| bend > 0.0).collect();
    match bends.len() {
        0 => 0.0,
        count => *bends.select_nth_unstable_by(count / 2, f64::total_cmp).1 / MEDIAN_BEND,
    }
}

/// `coverage` is the mean of `A' 1`.
pub fn suggest(problem: &Problem, measured_square: f64, coverage: f64) -> f64 {
    let grid = &problem.scan.volume;
    let rms = (measured_square / problem.projections.len() as f64).sqrt();
    let misfit = (MISFIT_VOXELS / grid.size[0].max(grid.size[2]) as f64).min(LARGEST_MISFIT);
    let deviation = noise(problem).hypot(misfit * rms);
    let is_flat = grid.size[1] == 1;
    let ([dx, dy, dz], voxel) = (grid.spacing, grid.spacing.iter().product::<f64>());
    let side = if is_flat {
        (dx * dz).sqrt()
    } else {
        (dx * dy * dz).cbrt()
    };
    let column_norm = (coverage * side).sqrt();
    STRENGTH * deviation * column_norm * side / voxel
}
