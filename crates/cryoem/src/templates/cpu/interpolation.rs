//! A slice of a padded spectrum.

use lumex_base::{Real, memory};
use num_complex::Complex;
use num_traits::Zero;

use crate::templates::sampling::{Sampling, Slice, wrapped};

/// Frequencies whose samples are asked of memory before the first is used.
const RUN: usize = 32;

/// The first of the samples around a frequency, and how far it lies beyond that along each axis.
#[derive(Clone, Copy)]
struct Cell<T> {
    start: usize,
    parts: [T; 3],
    /// The half of the spectrum with negative kx is the conjugate of the other.
    sign: T,
}

#[inline(always)]
fn locate<T: Real, const FLAT: bool>(sampling: &Sampling, position: [f64; 3]) -> Cell<T> {
    let (sign, reach) = (1.0_f64.copysign(position[0]), sampling.reach as f64);
    let split = |position: f64| {
        let whole = position as i32;
        (whole as usize, T::from_double(position - f64::from(whole)))
    };
    let (x, y) = (split(sign * position[0]), split(sign * position[1] + reach));
    let z = split(if FLAT {
        0.0
    } else {
        sign * position[2] + reach
    });
    Cell {
        start: (z.0 * sampling.span() + y.0) * sampling.pitch() + x.0,
        parts: [x.1, y.1, z.1],
        sign: T::from_double(sign),
    }
}

/// Interpolates in a volume, or in a plane if `FLAT`.
pub fn cut<T: Real, const FLAT: bool>(
    sampling: &Sampling,
    spectrum: &[Complex<T>],
    slice: &Slice,
    values: &mut [Complex<T>],
) {
    let (pitch, plane, size) = (sampling.pitch(), sampling.plane_length(), sampling.box_size);
    let [across, down] = slice.axes;
    let blend = |a: Complex<T>, b: Complex<T>, part: T| a + (b - a) * part;
    let bilinear = |start: usize, [x, y, _]: [T; 3]| {
        let square = &spectrum[start..][..pitch + 2];
        let near = blend(square[0], square[1], x);
        blend(near, blend(square[pitch], square[pitch + 1], x), y)
    };
    let mut cells = [locate::<T, FLAT>(sampling, [0.0; 3]); RUN];
    for (kx, column) in values.chunks_mut(size).enumerate() {
        let height = sampling.height(kx);
        column[height + 1..size - height].fill(Complex::zero());
        for first in (0..=2 * height).step_by(RUN) {
            let run = first..(first + RUN).min(2 * height + 1);
            for (cell, index) in cells.iter_mut().zip(run.clone()) {
                let (kx, ky) = (
                    f64::from(kx as i32),
                    f64::from(index as i32 - height as i32),
                );
                let along = |axis: usize| kx * across[axis] + ky * down[axis];
                *cell = locate::<T, FLAT>(sampling, [along(0), along(1), along(2)]);
                for row in &[0, pitch, plane, plane + pitch][..if FLAT { 2 } else { 4 }] {
                    memory::prefetch(spectrum.as_ptr().wrapping_add(cell.start + row).cast());
                }
            }
            for (cell, index) in cells.iter().zip(run) {
                let mut value = bilinear(cell.start, cell.parts);
                if !FLAT {
                    let beyond = bilinear(cell.start + plane, cell.parts);
                    value = blend(value, beyond, cell.parts[2]);
                }
                column[wrapped(index, height, size)] = Complex::new(value.re, value.im * cell.sign);
            }
        }
    }
}
