//! The transform along x, the product and the way back, fused so that they meet in the first cache.
//!
//! The lanes of a vector hold a group of frequencies in y. With `X` the image's spectrum and `A`, `B`
//! those of the templates, the scores have the spectrum `X·(A* + iB*)`. Since all three are real, the
//! mirror image of the group needs no spectra of its own: it is the result for `X·(iA* + B*)`, with
//! real and imaginary parts exchanged. If `B = A*`, both are real multiples of `(1 + i)·X`.

use std::f64::consts::TAU;

use fearless_simd::{Simd, SimdBase};
use lumex_base::Real;
use lumex_lanes::Pair;
use lumex_lanes::fft::Fft;
use num_complex::Complex;

use super::plan::transform;
use super::results::Results;

pub struct Rows<T, S> {
    simd: S,
    fft: Fft<T>,
    width: usize,
    /// This many stages meet at most one value of a template in each butterfly.
    skipped: usize,
    /// What those stages multiply the template by, for each of the pieces that they leave.
    phasors: Vec<Complex<T>>,
}

/// What is multiplied.
pub struct Factors<'a, T: Real, S: Simd> {
    /// From [`Rows::image_spectrum`].
    pub image: &'a [Pair<T, S>],
    pub first: &'a [Pair<T, S>],
    /// Unless it is the first, turned.
    pub second: Option<&'a [Pair<T, S>]>,
}

impl<T: Real, S: Simd> Rows<T, S> {
    pub fn new(simd: S, length: usize, width: usize) -> Self {
        let fft = transform::<T, S>(length);
        let later = fft.stages()[1..].iter();
        let skipped = later.take_while(|stage| stage.span() >= width).count();
        let span = fft.stages()[skipped].span();
        let mut frequencies: Vec<_> = (0..length / span).collect();
        frequencies.sort_by_key(|&frequency| fft.slot(frequency));
        let phasors = frequencies.into_iter().flat_map(|frequency| {
            (0..width).map(move |x| {
                let steps = (x + length - width / 2) * frequency % length;
                let (sin, cos) = (-TAU * steps as f64 / length as f64).sin_cos();
                Complex::new(T::from_double(cos), T::from_double(sin))
            })
        });
        Self {
            simd,
            width,
            skipped,
            phasors: phasors.collect(),
            fft,
        }
    }

    /// Turns the first `count` values into `(1 + i)·gain` times their spectrum.
    pub fn image_spectrum(&self, line: &mut [Pair<T, S>], count: usize, gain: T) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let gain = SimdBase::splat(self.simd, gain);
                for value in &mut line[..count] {
                    *value = value.times(gain, gain);
                }
                line[count..].fill(Pair::zero(self.simd));
                line.rotate_left(self.width / 2);
            },
        );
        self.fft.run(self.simd, line);
    }

    /// Fills the halves of `results` with the start of the rows of the group and its mirror image.
    pub fn correlate(
        &self,
        factors: &Factors<T, S>,
        lines: [&mut [Pair<T, S>]; 2],
        results: &mut [Pair<T, S>],
        is_far: bool,
    ) {
        let [direct, mirror] = lines.map(|line| &mut line[..self.fft.length]);
        self.there_and_back(factors, 0, 0, [direct, mirror]);
        let halves = results.chunks_exact_mut(results.len() / 2);
        for (line, values) in [direct, mirror].into_iter().zip(halves) {
            self.fft.stages()[0].undo_into(self.simd, line, Results { values, is_far });
        }
    }

    /// Takes the slots from `first` through the stages from `depth`, and back but for stage 0.
    fn there_and_back(
        &self,
        factors: &Factors<T, S>,
        depth: usize,
        first: usize,
        [direct, mirror]: [&mut [Pair<T, S>]; 2],
    ) {
        let (simd, stages) = (self.simd, self.fft.stages());
        let is_last = depth + 1 == stages.len();
        for (template, line) in [
            (Some(factors.first), &mut *direct),
            (factors.second, mirror),
        ] {
            let Some(template) = template else { continue };
            if depth == self.skipped {
                self.spread(template, first, line);
            }
            if depth >= self.skipped && !is_last {
                stages[depth].run(simd, line);
            }
        }
        if is_last {
            let image = &factors.image[first..];
            return match factors.second {
                Some(_) => multiply::<T, S, true>(simd, image, direct, mirror),
                None => multiply::<T, S, false>(simd, image, direct, mirror),
            };
        }
        let length = stages[depth].cached_length::<S>(2);
        let parts = direct.chunks_mut(length).zip(mirror.chunks_mut(length));
        for (parts, first) in parts.zip((first..).step_by(length)) {
            self.there_and_back(factors, depth + 1, first, parts.into());
        }
        if depth > 0 {
            stages[depth].undo(simd, mirror);
            stages[depth].undo(simd, direct);
        }
    }

    /// What the skipped stages would leave in the slots from `first`.
    #[inline(never)]
    fn spread(&self, template: &[Pair<T, S>], first: usize, values: &mut [Pair<T, S>]) {
        let (simd, width) = (self.simd, self.width);
        simd.vectorize(
            #[inline(always)]
            || {
                let span = self.fft.stages()[self.skipped].span();
                let (centre, template) = (width / 2, &template[..width]);
                for index in 0..values.len() / span {
                    let piece = &mut values[index * span..][..span];
                    let phasors = &self.phasors[(first / span + index) * width..][..width];
                    for x in 0..span - width {
                        piece[width - centre + x] = Pair::zero(simd);
                    }
                    for x in 0..width {
                        let Complex { re, im } = phasors[x];
                        piece[if x < centre { x + span } else { x } - centre] =
                            template[x].times(SimdBase::splat(simd, re), SimdBase::splat(simd, im));
                    }
                }
            },
        );
    }
}

/// The last stage, the product, and that stage undone.
#[inline(never)]
fn multiply<T: Real, S: Simd, const DISTINCT: bool>(
    simd: S,
    image: &[Pair<T, S>],
    direct: &mut [Pair<T, S>],
    mirror: &mut [Pair<T, S>],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let half = T::from_double(0.5);
            let direct = direct.as_chunks_mut().0;
            let mirror = &mut mirror.as_chunks_mut().0[..direct.len()];
            let image = &image.as_chunks::<4>().0[..direct.len()];
            for index in 0..direct.len() {
                let (direct, mirror, image) =
                    (&mut direct[index], &mut mirror[index], &image[index]);
                let a = Pair::dft4(*direct);
                let (mut near, mut far) = (a, a);
                if DISTINCT {
                    let b = Pair::dft4(*mirror);
                    for k in 0..4 {
                        let (a_less, a_more) = (a[k].re - a[k].im, a[k].re + a[k].im);
                        let (b_less, b_more) = (b[k].re - b[k].im, b[k].re + b[k].im);
                        near[k] =
                            image[k].times((a_less + b_more) * half, (b_less - a_more) * half);
                        far[k] = image[k].times((a_more + b_less) * half, (a_less - b_more) * half);
                    }
                } else {
                    for k in 0..4 {
                        near[k] = image[k].scaled(a[k].re - a[k].im);
                        far[k] = image[k].scaled(a[k].re + a[k].im);
                    }
                }
                *direct = Pair::inverse_dft4(near);
                *mirror = Pair::inverse_dft4(far);
            }
        },
    );
}
