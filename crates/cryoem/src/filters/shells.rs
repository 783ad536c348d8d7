//! A spectrum's power in round shells, one step of the longer side's frequencies wide.

use lumex_base::{Real, pieces};
use num_complex::Complex;
use rayon::prelude::*;

use super::grid::Grid;
use crate::fourier::rows_per_task;

/// Bounds the partial sums, which are added in a fixed order.
const MOST_TASKS: usize = 64;

/// Sums over the frequencies of the whole plane that are nearest to one radius.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shell {
    pub count: f64,
    /// Of `|F|² / area`, whose mean over all shells is the image's mean square.
    pub power: f64,
    /// Of the frequencies' lengths.
    pub s: f64,
}

impl Shell {
    pub fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.power += other.power;
        self.s += other.s;
    }
}

/// Whether to count the frequencies with a kx or ky of zero, where the jumps between an image's
/// opposite borders put their power.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Axes {
    Counted,
    Skipped,
}

pub fn step(grid: &Grid) -> f64 {
    1.0 / (grid.size[0].max(grid.size[1]) as f64 * grid.pixel_size)
}

/// How many reach the spectrum's corners.
pub fn count(grid: &Grid) -> usize {
    (grid.corner() / step(grid)) as usize + 2
}

pub fn measure<T: Real>(grid: &Grid, spectrum: &[Complex<T>], axes: Axes) -> Vec<Shell> {
    let ([nx, ny], width) = (grid.size, grid.width());
    let (first, per_step) = (usize::from(axes == Axes::Skipped), step(grid).recip());
    let rows = rows_per_task(nx).max(ny.div_ceil(MOST_TASKS));
    let tasks: Vec<_> = pieces(first..ny, rows).collect();
    let parts = tasks.into_par_iter().map(|rows| {
        let mut shells = vec![Shell::default(); count(grid)];
        for y in rows {
            let row = spectrum[y * width..][..width].iter().zip(grid.row(y));
            for (x, (value, point)) in row.enumerate().skip(first) {
                let count = if x == 0 || 2 * x == nx { 1.0 } else { 2.0 };
                let power = count * value.norm_sqr().to_double();
                // Ties, which rectangles have, go up however they were rounded.
                let shell = (point.s * per_step + (0.5 + 1e-9)) as u32;
                shells[shell as usize].add(&Shell {
                    count,
                    power,
                    s: count * point.s,
                });
            }
        }
        shells
    });
    let mut total = Vec::new();
    for part in parts.collect::<Vec<_>>() {
        accumulate(&mut total, &part);
    }
    (total.iter_mut()).for_each(|shell| shell.power /= grid.area());
    total
}

/// Adds shell to shell. `sums` may start empty.
pub fn accumulate(sums: &mut Vec<Shell>, shells: &[Shell]) {
    sums.resize(shells.len(), Shell::default());
    (sums.iter_mut().zip(shells)).for_each(|(sum, shell)| sum.add(shell));
}
