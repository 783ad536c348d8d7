//! The CPU back end, a row to a vector lane.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Monitor, Result};
use rayon::prelude::*;

use super::Bounds;

/// The vectors of rows that stay in registers while the bounds pass.
const VECTORS: usize = 4;
const TASK_ROWS: usize = 128;

pub(super) fn find_runs(bounds: &Bounds, runs: &mut [[u32; 2]], monitor: &Monitor) -> Result<()> {
    (runs.par_chunks_mut(TASK_ROWS).enumerate()).try_for_each(|(task, runs)| {
        dispatch!(Level::new(), simd => find_from(simd, bounds, task * TASK_ROWS, runs));
        monitor.advance(runs.len())
    })
}

#[inline(always)]
fn find_from<S: Simd>(simd: S, bounds: &Bounds, first_row: usize, runs: &mut [[u32; 2]]) {
    let ([width, height, _], lanes) = (bounds.size, S::f64s::LEN);
    let groups = runs.chunks_mut(VECTORS * lanes);
    for (first, runs) in (first_row..).step_by(VECTORS * lanes).zip(groups) {
        let zeros = [S::f64s::splat(simd, 0.0); VECTORS];
        let (mut j, mut k, mut most) = (zeros, zeros, [zeros; 2]);
        for vector in 0..VECTORS {
            let row = first + vector * lanes;
            j[vector] = S::f64s::from_fn(simd, |lane| ((row + lane) % height) as f64);
            k[vector] = S::f64s::from_fn(simd, |lane| ((row + lane) / height) as f64);
            most[1][vector] = S::f64s::splat(simd, 1.0 - width as f64);
        }
        for (side, most) in bounds.sides.iter().zip(&mut most) {
            for &[a, b, c] in side {
                for vector in 0..VECTORS {
                    let bound = j[vector].mul_add(a, k[vector].mul_add(b, c));
                    most[vector] = most[vector].max(bound);
                }
            }
        }
        for (row, run) in runs.iter_mut().enumerate() {
            let of_row = |side: usize| most[side][row / lanes].as_slice()[row % lanes];
            *run = [of_row(0).ceil() as u32, (1.0 - of_row(1).ceil()) as u32];
        }
    }
}
