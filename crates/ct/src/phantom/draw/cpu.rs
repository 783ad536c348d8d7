//! The CPU back end, a row at a time. Only the voxels at the ends of the runs need counting.

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result};
use rayon::prelude::*;

use super::{Plan, SURFACE, Shape};
use crate::phantom::rows_per_task;

pub(super) fn draw<T: Real>(plan: &Plan, volume: &mut [T], monitor: &Monitor) -> Result<()> {
    let [width, height, _] = plan.size;
    let rows = rows_per_task(width + 8 * plan.runs_per_row());
    (volume.par_chunks_mut(rows * width).enumerate()).try_for_each(|(task, part)| {
        let (mut sums, mut runs) = (vec![0.0; width], Vec::new());
        dispatch!(Level::new(), _simd => {
            for (index, row) in (task * rows..).zip(part.chunks_mut(width)) {
                for shape in &plan.shapes {
                    find_runs(shape, plan.samples, [index % height, index / height], &mut runs);
                    if !runs.is_empty() {
                        add_runs(shape.density, plan.samples, &runs, &mut sums);
                        monitor.check()?;
                    }
                }
                for (voxel, sum) in row.iter_mut().zip(&mut sums) {
                    *voxel = T::from_double(std::mem::take(sum));
                }
            }
            monitor.advance(part.len())
        })
    })
}

#[inline(always)]
fn find_runs(shape: &Shape, samples: [usize; 3], [y, z]: [usize; 2], runs: &mut Vec<[f64; 2]>) {
    runs.clear();
    let middle = |index: usize, n: usize| (index as f64 + 0.5) * n as f64 - 0.5;
    let (_, across) = shape.line(middle(y, samples[1]), middle(z, samples[2]));
    if across > (SURFACE + shape.reach).powi(2) {
        return;
    }
    for k in z * samples[2]..(z + 1) * samples[2] {
        for j in y * samples[1]..(y + 1) * samples[1] {
            runs.extend(shape.run(j as f64, k as f64));
        }
    }
}

#[inline(always)]
fn add_runs(density: f64, samples: [usize; 3], runs: &[[f64; 2]], sums: &mut [f64]) {
    let (along, lines) = (samples[0] as f64, samples[1] * samples[2]);
    let (mut some, mut every) = (runs[0], runs[0]);
    for &[first, end] in runs {
        some = [some[0].min(first), some[1].max(end)];
        every = [every[0].max(first), every[1].min(end)];
    }
    let width = sums.len();
    let touched = (some[0] / along).floor() as usize..width.min((some[1] / along).ceil() as usize);
    let mut crossed = (every[0] / along).ceil() as usize..(every[1] / along).floor() as usize;
    crossed.end = crossed.end.min(width);
    if crossed.is_empty() {
        crossed = touched.end..touched.end;
    }
    let share = density * (runs.len() as f64 / lines as f64);
    for sum in &mut sums[crossed.clone()] {
        *sum += share;
    }
    for x in (touched.start..crossed.start).chain(crossed.end..touched.end) {
        let (low, high) = (x as f64 * along, (x + 1) as f64 * along);
        let within = |&[first, end]: &[f64; 2]| (end.min(high) - first.max(low)).max(0.0);
        sums[x] += density * (runs.iter().map(within).sum::<f64>() / (along * lines as f64));
    }
}
