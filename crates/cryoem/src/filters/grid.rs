//! The frequencies of an image's spectrum, and functions of their length.

use lumex_base::{Monitor, Real, Result};
use num_complex::Complex;
use rayon::prelude::*;

use crate::ctf::Ctf;
use crate::fourier::{frequency, rows_per_task};

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub size: [usize; 2],
    pub pixel_size: f64,
}

/// One frequency of a grid, in 1/Å.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub kx: f64,
    pub ky: f64,
    pub s: f64,
    /// Whether kx or ky is Nyquist's, and so has no sign.
    is_on_edge: bool,
}

impl Point {
    pub fn new(kx: f64, ky: f64) -> Self {
        let s = (kx * kx + ky * ky).sqrt();
        Self {
            kx,
            ky,
            s,
            is_on_edge: false,
        }
    }

    /// The CTF's phase, such that a filter made of it keeps a real image real.
    #[inline]
    pub fn turns(&self, ctf: &Ctf) -> f64 {
        match self.is_on_edge {
            true => ctf.mirrored().turns(self.kx, self.ky),
            false => ctf.turns(self.kx, self.ky),
        }
    }

    /// The sign of the CTF, and 1 where that is zero.
    #[inline]
    pub fn sign(&self, ctf: &Ctf) -> f64 {
        if self.turns(ctf) < 0.0 { -1.0 } else { 1.0 }
    }
}

impl Grid {
    /// The length of a spectrum's rows.
    pub fn width(&self) -> usize {
        self.size[0] / 2 + 1
    }

    pub fn area(&self) -> f64 {
        (self.size[0] * self.size[1]) as f64
    }

    pub fn nyquist(&self) -> f64 {
        0.5 / self.pixel_size
    }

    /// The highest frequency that any image with such pixels has.
    pub fn corner(&self) -> f64 {
        std::f64::consts::SQRT_2 * self.nyquist()
    }

    #[inline]
    pub fn row(&self, y: usize) -> impl Iterator<Item = Point> + use<> {
        let [nx, ny] = self.size;
        let [step_x, step_y] = self.size.map(|n| 1.0 / (n as f64 * self.pixel_size));
        let ky = frequency(y, ny) * step_y;
        (0..self.width() as u32).map(move |x| Point {
            is_on_edge: 2 * x as usize == nx || 2 * y == ny,
            ..Point::new(f64::from(x) * step_x, ky)
        })
    }

    /// Visits each value of an array that is laid out as a spectrum, on all threads.
    pub fn for_each<V: Send>(
        &self,
        values: &mut [V],
        work: impl Fn(&mut V, Point) + Sync,
        monitor: &Monitor,
    ) -> Result<()> {
        let rows = values.par_chunks_mut(self.width()).enumerate();
        (rows.with_min_len(rows_per_task(self.size[0]))).try_for_each(|(y, row)| {
            (row.iter_mut().zip(self.row(y))).for_each(|(value, point)| work(value, point));
            monitor.check()
        })
    }

    /// Filters a spectrum, and divides it by the area, ready for its inverse transform.
    pub fn multiply<T: Real>(
        &self,
        spectrum: &mut [Complex<T>],
        gain: impl Fn(Point) -> f64 + Sync,
        monitor: &Monitor,
    ) -> Result<()> {
        let scale = self.area().recip();
        let filter = |value: &mut Complex<T>, point| *value *= T::from_double(scale * gain(point));
        self.for_each(spectrum, filter, monitor)
    }
}

/// A function of a frequency's length, tabulated at equal steps from 0.
#[derive(Debug, Clone)]
pub struct Radial {
    values: Vec<f64>,
    per_step: f64,
}

impl Radial {
    pub fn new(highest: f64, steps: usize, function: impl Fn(f64) -> f64) -> Self {
        let per_step = steps as f64 / highest;
        let values = (0..steps + 2).map(|index| function(index as f64 / per_step));
        Self {
            values: values.collect(),
            per_step,
        }
    }

    /// For `s` up to the highest.
    #[inline]
    pub fn at(&self, s: f64) -> f64 {
        let place = s * self.per_step;
        let index = place as u32;
        let [below, above] = [0, 1].map(|next| self.values[index as usize + next]);
        below + (place - f64::from(index)) * (above - below)
    }

    pub fn largest(&self) -> f64 {
        self.values.iter().copied().fold(0.0, f64::max)
    }
}
