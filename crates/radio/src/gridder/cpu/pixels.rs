//! Between the caller's image and its bundles, in which `iy` counts the lanes of each `ix`.

use fearless_simd::{Level, Simd, SimdBase, dispatch};
use lumex_base::{MOST_LANES, Monitor, Real, Result, memory};
use lumex_lanes::{lanes, lanes_of, transpose};
use rayon::prelude::*;

use crate::field::{self, Factor};
use crate::gridder::scheme::Scheme;

/// What each pixel needs, laid out like the bundles.
pub struct Pixels<T> {
    pub bundles: usize,
    width: usize,
    /// The `ix` below this have entries. The others are their mirror images about l = 0.
    distinct: usize,
    lanes: usize,
    nu_centre: f64,
    /// n − 1, less the middle of its range.
    nus: Vec<f64>,
    /// The window's correction, or 0 beyond the horizon.
    corrections: Vec<T>,
}

impl<T: Real> Pixels<T> {
    pub fn new(level: Level, lanes: usize, scheme: &Scheme, monitor: &Monitor) -> Result<Self> {
        let [width, height] = scheme.field.size;
        let distinct = if scheme.field.centre[0] == 0.0 {
            width / 2 + 1
        } else {
            width
        };
        let (bundles, length) = (height.div_ceil(lanes), distinct * lanes);
        let (mut nus, mut corrections) = (
            memory::zeroed(bundles * length)?,
            memory::zeroed(bundles * length)?,
        );
        let along = [scheme.corrections(0), scheme.corrections(1)];
        let correction = scheme.window.correction();
        let along_w = match scheme.depth {
            1 => &[1.0],
            _ => &correction.coefficients[..correction.terms],
        };
        let w_scale = correction.scale * scheme.w_step * scheme.w_step;
        let tables = nus
            .par_chunks_mut(length)
            .zip(corrections.par_chunks_mut(length));
        tables.enumerate().try_for_each(|(bundle, (nus, corrections))| {
            // Lanes beyond the image count as beyond the horizon.
            let (mut m_squared, mut along_y) = ([1.0; MOST_LANES], [0.0; MOST_LANES]);
            for (lane, iy) in (bundle * lanes..height).take(lanes).enumerate() {
                (m_squared[lane], along_y[lane]) = (scheme.field.m(iy).powi(2), along[1][iy]);
            }
            dispatch!(level, simd => {
                let lanes = lanes_of::<T, _>(simd);
                let entries = nus.chunks_exact_mut(lanes).zip(corrections.chunks_exact_mut(lanes));
                for (ix, (nus, corrections)) in entries.enumerate() {
                    let l_squared = scheme.field.l(ix).powi(2);
                    let (mut inside, mut sums) = ([0.0; MOST_LANES], [0.0; MOST_LANES]);
                    let mut squares = [0.0; MOST_LANES];
                    for lane in 0..lanes {
                        let radius_squared = l_squared + m_squared[lane];
                        inside[lane] = if radius_squared < 1.0 { along[0][ix] } else { 0.0 };
                        let nu = field::nu(radius_squared) - scheme.nu_centre;
                        nus[lane] = if radius_squared < 1.0 { nu } else { 0.0 };
                        squares[lane] = w_scale * nus[lane] * nus[lane];
                    }
                    for coefficient in along_w.iter().rev() {
                        for lane in 0..lanes {
                            sums[lane] = sums[lane] * squares[lane] + coefficient;
                        }
                    }
                    for lane in 0..lanes {
                        let across = inside[lane] * along_y[lane];
                        corrections[lane] = T::from_double(across * sums[lane]);
                    }
                }
            });
            monitor.check()
        })?;
        Ok(Self {
            bundles,
            width,
            distinct,
            lanes,
            nu_centre: scheme.nu_centre,
            nus,
            corrections,
        })
    }

    /// The values in one bundle of an image.
    pub fn bundle_length(&self) -> usize {
        self.width * self.lanes
    }

    #[inline(always)]
    pub fn nus(&self, bundle: usize) -> &[f64] {
        &self.nus[bundle * self.distinct * self.lanes..][..self.distinct * self.lanes]
    }

    /// The other `ix` that has the same entry.
    #[inline(always)]
    pub fn twin_of(&self, ix: usize) -> Option<usize> {
        let twin = (self.width / 2 * 2).wrapping_sub(ix);
        (self.distinct..self.width).contains(&twin).then_some(twin)
    }

    /// Fills a bundle from its lines of the caller's image, and corrects it.
    #[inline(always)]
    pub fn import<S: Simd>(
        &self,
        simd: S,
        number: usize,
        factor: Factor,
        lines: &[T],
        bundle: &mut [T],
    ) {
        let lanes = lanes::<T, S>();
        let whole = self.whole_squares(lines.len());
        for (first, to) in (0..whole)
            .step_by(lanes)
            .zip(bundle.chunks_exact_mut(lanes * lanes))
        {
            copy_transposed(simd, (&lines[first..], self.width), (to, lanes));
        }
        for (lane, line) in lines.chunks_exact(self.width).enumerate() {
            for ix in whole..self.width {
                bundle[ix * lanes + lane] = line[ix];
            }
        }
        self.correct::<S>(number, factor, bundle);
    }

    /// Corrects a bundle, and copies it to its lines of the caller's image.
    #[inline(always)]
    pub fn export<S: Simd>(
        &self,
        simd: S,
        number: usize,
        factor: Factor,
        bundle: &mut [T],
        lines: &mut [T],
    ) {
        let lanes = lanes::<T, S>();
        self.correct::<S>(number, factor, bundle);
        let whole = self.whole_squares(lines.len());
        for (first, from) in (0..whole)
            .step_by(lanes)
            .zip(bundle.chunks_exact(lanes * lanes))
        {
            copy_transposed(simd, (from, lanes), (&mut lines[first..], self.width));
        }
        for (lane, line) in lines.chunks_exact_mut(self.width).enumerate() {
            for ix in whole..self.width {
                line[ix] = bundle[ix * lanes + lane];
            }
        }
    }

    /// How many `ix` lie in whole squares, in lines of this many values in all.
    fn whole_squares(&self, values: usize) -> usize {
        match values == self.bundle_length() {
            true => self.width / self.lanes * self.lanes,
            false => 0,
        }
    }

    /// Beyond the horizon even NaN becomes 0.
    #[inline(always)]
    fn correct<S: Simd>(&self, number: usize, factor: Factor, bundle: &mut [T]) {
        let lanes = lanes::<T, S>();
        for (ix, values) in bundle.chunks_exact_mut(lanes).enumerate() {
            let entry = if ix < self.distinct {
                ix
            } else {
                self.width / 2 * 2 - ix
            };
            let at = (number * self.distinct + entry) * lanes;
            if factor != Factor::One {
                for (value, nu) in values.iter_mut().zip(&self.nus[at..][..lanes]) {
                    *value *= T::from_double(factor.at(nu + self.nu_centre));
                }
            }
            for (value, &correction) in values.iter_mut().zip(&self.corrections[at..][..lanes]) {
                *value = if correction == T::zero() {
                    T::zero()
                } else {
                    *value * correction
                };
            }
        }
    }
}

/// Each side is a square's first value and the distance between its rows.
#[inline(always)]
fn copy_transposed<T: Real, S: Simd>(simd: S, from: (&[T], usize), to: (&mut [T], usize)) {
    let lanes = lanes::<T, S>();
    let mut square = [<T::Vector<S>>::splat(simd, T::zero()); MOST_LANES];
    for (row, vector) in square[..lanes].iter_mut().enumerate() {
        *vector = SimdBase::from_slice(simd, &from.0[row * from.1..][..lanes]);
    }
    transpose(&mut square);
    for (row, vector) in square[..lanes].iter().enumerate() {
        vector.store_slice(&mut to.0[row * to.1..][..lanes]);
    }
}
