//! Line noise and straight edges, whose power lies along the axes of the spectrum.

use lumex_base::Real;
use num_complex::Complex;

use super::grid::Grid;
use crate::fourier::frequency;

/// How many lines on each side of an axis are treated like it.
const BESIDE: usize = 2;
/// Noise exceeds this many times its mean power at one frequency in ten million.
const SPIKE: f64 = 16.0;
/// Its mean over a frequency and `REACH` more on each side exceeds this about as seldom.
const RIDGE: f64 = 3.0;
const REACH: usize = 8;

/// Brings power that stands far above its shell's down to it. `white` is the gain that gives a
/// shell unit power. The image's sides must exceed `2 * BESIDE + 2`.
pub fn damp<T: Real>(grid: &Grid, spectrum: &mut [Complex<T>], white: impl Fn(f64) -> f64) {
    let ([nx, ny], width) = (grid.size, grid.width());
    let mut damp_line = |line: Vec<[usize; 2]>| {
        let power = |&[x, y]: &[usize; 2]| {
            let s = (x as f64 / nx as f64).hypot(frequency(y, ny) / ny as f64) / grid.pixel_size;
            spectrum[y * width + x].norm_sqr().to_double() * white(s).powi(2) / grid.area()
        };
        let powers: Vec<f64> = line.iter().map(power).collect();
        for (index, [x, y]) in line.into_iter().enumerate() {
            // A column is periodic, and a real image needs the same gain at y and -y.
            let excess = excess(&powers, index, x <= BESIDE);
            spectrum[y * width + x] *= T::from_double(excess.sqrt().recip());
        }
    };
    for x in 0..=BESIDE {
        damp_line((0..ny).map(|y| [x, y]).collect());
    }
    for y in (0..=BESIDE).chain(ny - BESIDE..ny) {
        // Off the axis, Nyquist's column pairs two rows, whose gains would differ.
        let end = if y == 0 { width } else { nx.div_ceil(2) };
        damp_line((BESIDE + 1..end).map(|x| [x, y]).collect());
    }
}

/// What to divide the power at `index` by.
fn excess(powers: &[f64], index: usize, is_periodic: bool) -> f64 {
    let length = powers.len();
    let near = match is_periodic {
        true => index + length - REACH..index + length + REACH + 1,
        false => index.saturating_sub(REACH)..length.min(index + REACH + 1),
    };
    let sum: f64 = near.map(|k| powers[k % length].min(SPIKE)).sum();
    let mean = sum / (2 * REACH + 1) as f64;
    match mean > RIDGE || powers[index] > SPIKE {
        true => powers[index].max(1.0),
        false => 1.0,
    }
}
