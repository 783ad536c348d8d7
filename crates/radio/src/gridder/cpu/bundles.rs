//! The transform along u and the phase screen, for a bundle: as many neighbouring lines of the
//! image as there are lanes.

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real};
use lumex_lanes::{Pair, lanes};

use super::axis::Axis;
use super::pixels::Pixels;
use super::storage::prefetch_all;
use super::strips::Strip;
use crate::gridder::scheme::Scheme;

pub struct Bundle<'a, T> {
    pub number: usize,
    pub scheme: &'a Scheme,
    pub axis: &'a Axis<T>,
    pub pixels: &'a Pixels<T>,
    /// Of one plane or more.
    pub strips: &'a [Strip<'a>],
}

impl<T: Real> Bundle<'_, T> {
    /// Adds the planes to this bundle of the image. `squares` has those of each strip together.
    #[inline(always)]
    pub fn adjoint<S: Simd>(&self, simd: S, squares: &[T], line: &mut [T], image: &mut [T]) {
        let lanes = lanes::<T, S>();
        let (line, squares) = (
            Pair::view_mut(simd, line),
            Pair::<T, S>::view(simd, squares),
        );
        let (mut at, spacing) = (self.number * lanes, self.pixels.bundles * lanes);
        for strips in self.strips.chunk_by(|a, b| a.plane == b.plane) {
            let mut written = 0;
            for strip in strips {
                let ahead = at + 3 * spacing;
                prefetch_all(squares.get(ahead..ahead + lanes).unwrap_or_default());
                line[written..strip.start].fill(Pair::zero(simd));
                line[strip.start..][..lanes].copy_from_slice(&squares[at..][..lanes]);
                (written, at) = (strip.start + lanes, at + spacing);
            }
            line[written..self.axis.length()].fill(Pair::zero(simd));
            self.axis.to_pixels(simd, line);
            self.screen(
                simd,
                strips[0].plane,
                #[inline(always)]
                |ix, phasor| {
                    let (cell, sums) = (
                        line[self.axis.pixel_slots[ix] as usize],
                        &mut image[ix * lanes..][..lanes],
                    );
                    let sum = cell
                        .re
                        .mul_add(phasor.re, <T::Vector<S>>::from_slice(simd, sums));
                    (sum - cell.im * phasor.im).store_slice(sums);
                },
            );
        }
    }

    /// From this bundle of the image to its squares, one for each strip.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, image: &[T], line: &mut [T], squares: &mut [T]) {
        let lanes = lanes::<T, S>();
        let line = Pair::view_mut(simd, line);
        let mut squares = Pair::view_mut(simd, squares).chunks_exact_mut(lanes);
        for strips in self.strips.chunk_by(|a, b| a.plane == b.plane) {
            self.screen(
                simd,
                strips[0].plane,
                #[inline(always)]
                |ix, phasor| {
                    let values = <T::Vector<S>>::from_slice(simd, &image[ix * lanes..][..lanes]);
                    let (re, im) = (values * phasor.re, values * phasor.im);
                    line[self.axis.place_of(ix)] = Pair { re, im };
                },
            );
            self.axis.to_cells(simd, line);
            for (strip, square) in strips.iter().zip(&mut squares) {
                for (cell, &slot) in square
                    .iter_mut()
                    .zip(&self.axis.cell_slots[strip.start..][..lanes])
                {
                    *cell = line[slot as usize];
                }
            }
        }
    }

    /// Calls `action` with each `ix` and the plane's phasors there.
    #[inline(always)]
    fn screen<S: Simd>(&self, simd: S, plane: usize, mut action: impl FnMut(usize, Pair<T, S>)) {
        const STEP: usize = 16;
        let (lanes, w) = (lanes::<T, S>(), self.scheme.plane_w(plane));
        let mut turns = [T::zero(); STEP * MOST_LANES];
        let mut phasors = [Pair::zero(simd); STEP];
        for (step, nus) in self
            .pixels
            .nus(self.number)
            .chunks(STEP * lanes)
            .enumerate()
        {
            for (turns, nu) in turns.iter_mut().zip(nus) {
                *turns = T::from_double(w * nu - (w * nu).round_ties_even());
            }
            for (phasor, turns) in phasors.iter_mut().zip(turns.chunks_exact(lanes)) {
                *phasor = Pair::phasor(simd, SimdBase::from_slice(simd, turns));
            }
            for (ix, &phasor) in (step * STEP..).zip(&phasors[..nus.len() / lanes]) {
                action(ix, phasor);
                if let Some(twin) = self.pixels.twin_of(ix) {
                    action(twin, phasor);
                }
            }
        }
    }
}
