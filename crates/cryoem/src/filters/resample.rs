//! Resampling by cropping or padding a spectrum, about the centre `n / 2`.

use std::f64::consts::TAU;

use lumex_base::{Array, Monitor, Real, Result, memory};
use num_complex::Complex;
use rayon::prelude::*;

use super::images;
use super::level::Level;
use crate::fourier::{Transform, frequency, rows_per_task};

/// An old frequency that feeds a new one, along one axis.
struct Tap {
    /// Its index in an FFT's order, and that of its negative.
    indices: [usize; 2],
    weight: Complex<f64>,
}

/// For each index of the new axis. An even side's Nyquist frequency stands for both signs: an old
/// one is shared between them, and a new one collects them.
fn taps(old: usize, new: usize) -> Vec<Vec<Tap>> {
    let shift = (old / 2) as f64 / old as f64 - (new / 2) as f64 / new as f64;
    let tap = |periods: f64| {
        let share = if 2.0 * periods.abs() == old as f64 {
            0.5
        } else {
            1.0
        };
        Tap {
            indices: [periods, -periods].map(|periods| periods.rem_euclid(old as f64) as usize),
            weight: Complex::from_polar(share / old as f64, TAU * periods * shift),
        }
    };
    let feeding = |index: usize| {
        let periods = frequency(index, new);
        let signs = [periods, -periods]
            .into_iter()
            .take(1 + usize::from(2 * index == new));
        signs
            .filter(|periods| 2.0 * periods.abs() <= old as f64)
            .map(tap)
            .collect()
    };
    (0..new).map(feeding).collect()
}

/// With two new sides each image of a stack is resampled; with three, the volume.
pub fn resample<T: Real>(
    array: Array,
    new_sides: &[usize],
    target: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    images::check("A", array, 3)?;
    let rank = new_sides.len();
    let old = [0, 1, 2].map(|axis| if axis < rank { array.length(axis) } else { 1 });
    let new = [0, 1, 2].map(|axis| new_sides.get(axis).copied().unwrap_or(1));
    let (from, to) = (
        Transform::<T>::new(&old[..rank])?,
        Transform::new(new_sides)?,
    );
    let taps = [0, 1, 2].map(|axis| taps(old[axis], new[axis]));

    let length: usize = old.iter().product();
    monitor.begin(array.elements.len() / length);
    let parts = target.par_chunks_mut(new.iter().product());
    parts.enumerate().try_for_each(|(index, target)| {
        let mut values = memory::zeroed(length)?;
        let part = array.elements.slice(index * length..(index + 1) * length);
        let level = Level::remove(part, &mut values);
        let spectrum = from.forward(&values, monitor)?;
        drop(values);
        let mut resized = memory::zeroed(to.spectrum_length())?;
        gather(&spectrum, &taps, old, &mut resized, monitor)?;
        to.inverse(&mut resized, target, monitor)?;
        level.restore(target);
        monitor.advance(1)
    })
}

fn gather<T: Real>(
    spectrum: &[Complex<T>],
    [along_x, along_y, along_z]: &[Vec<Vec<Tap>>; 3],
    old: [usize; 3],
    resized: &mut [Complex<T>],
    monitor: &Monitor,
) -> Result<()> {
    let (old_width, width) = (old[0] / 2 + 1, along_x.len() / 2 + 1);
    let read = |x: &Tap, y: &Tap, z: &Tap| {
        // A negative kx is stored as the conjugate, at the opposite frequency.
        let side = usize::from(x.indices[0] >= old_width);
        let row = z.indices[side] * old[1] + y.indices[side];
        let Complex { re, im } = spectrum[row * old_width + x.indices[side]];
        Complex::new(re.to_double(), [1.0, -1.0][side] * im.to_double())
    };
    let rows = resized.par_chunks_mut(width).enumerate();
    (rows.with_min_len(rows_per_task(width))).try_for_each(|(index, row)| {
        for z in &along_z[index / along_y.len()] {
            for y in &along_y[index % along_y.len()] {
                for (value, xs) in row.iter_mut().zip(along_x) {
                    let sum: Complex<f64> = xs.iter().map(|x| x.weight * read(x, y, z)).sum();
                    let Complex { re, im } = sum * (y.weight * z.weight);
                    *value += Complex::new(T::from_double(re), T::from_double(im));
                }
            }
        }
        monitor.check()
    })
}
