//! A sample's weights along the three axes, with two lanes to a cell.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::{Monitor, Real, Result};
use lumex_lanes::{Pair, lanes};

use super::blocks::Sheet;
use super::sort::{Sample, TILE};
use super::storage::Aligned;
use crate::gridder::scheme::Scheme;

/// Samples whose weights are computed together.
pub const BATCH: usize = 32;
/// Samples between two looks at the monitor.
pub const ROUND: usize = 64 * BATCH;

/// What spreading and gathering know of a block.
#[derive(Clone, Copy)]
pub struct Visit<'a, T> {
    pub stencil: &'a Stencil<T>,
    pub sheet: Sheet,
    pub planes: &'a Range<usize>,
    pub monitor: &'a Monitor,
}

/// Calls a method for the sheet's number of vectors, compiled only for those that can occur.
macro_rules! for_vectors {
    ($visit:ident.$method:ident $arguments:tt) => {
        for_vectors!($visit.$method $arguments, 1 2 3 4 5 6 7 8 16)
    };
    ($visit:ident.$method:ident $arguments:tt, $($vectors:literal)*) => {
        match $visit.sheet.vectors {
            $($vectors if const { $vectors * lanes::<T, S>() <= 4 * size_of::<T>() } => {
                $visit.$method::<S, $vectors> $arguments
            })*
            _ => unreachable!("the support is at most 8 in single and 16 in double"),
        }
    };
}
pub(super) use for_vectors;

pub struct Stencil<T> {
    pub support: usize,
    pub depth: usize,
    terms: usize,
    /// For each vector of cells and each term from the highest, the even and the odd coefficients.
    coefficients: Aligned<T>,
}

/// Cells beyond the support have zeros.
#[derive(Clone, Copy)]
pub struct Weights<T: Real, S: Simd, const K: usize> {
    pub along_u: [T::Vector<S>; K],
    /// Along v and along w, in alternate lanes.
    others: [T::Vector<S>; K],
}

impl<T: Real> Stencil<T> {
    pub fn new(scheme: &Scheme, sheet: Sheet) -> Result<Self> {
        let (pieces, support) = (scheme.window.pieces(), scheme.window.support);
        let mut coefficients = Aligned::zeroed(sheet.vectors * pieces.terms * 2 * sheet.lanes)?;
        for position in 0..2 * support {
            let (cell, vector, lane) =
                (position / 2, position / sheet.lanes, position % sheet.lanes);
            let (piece, sign) = match 2 * cell < support {
                true => (cell, 1.0),
                false => (support - 1 - cell, -1.0),
            };
            for (step, term) in (0..pieces.terms).rev().enumerate() {
                let at = (vector * pieces.terms + step) * 2 * sheet.lanes + lane;
                coefficients[at] = T::from_double(pieces.even[piece][term]);
                coefficients[at + sheet.lanes] = T::from_double(sign * pieces.odd[piece][term]);
            }
        }
        Ok(Self {
            support,
            depth: scheme.depth,
            terms: pieces.terms,
            coefficients,
        })
    }

    /// The two lanes of a cell along u are multiplied by `factors`.
    #[inline(always)]
    pub fn evaluate<S: Simd, const K: usize>(
        &self,
        simd: S,
        sample: &Sample<T>,
        factors: [T; 2],
        weights: &mut Weights<T, S, K>,
    ) {
        let [u, v, w] = sample.offset;
        let x = [SimdBase::splat(simd, u), alternate::<T, S>(simd, [v, w])];
        let squares = [x[0] * x[0], x[1] * x[1]];
        let factors = alternate::<T, S>(simd, factors);
        let coefficients = Pair::view(simd, &self.coefficients);
        for k in 0..K {
            let terms = &coefficients[k * self.terms..][..self.terms];
            let (mut even, mut odd) = ([terms[0].re; 2], [terms[0].im; 2]);
            for term in &terms[1..] {
                for axis in 0..2 {
                    even[axis] = even[axis].mul_add(squares[axis], term.re);
                    odd[axis] = odd[axis].mul_add(squares[axis], term.im);
                }
            }
            weights.along_u[k] = odd[0].mul_add(x[0], even[0]) * factors;
            weights.others[k] = odd[1].mul_add(x[1], even[1]);
        }
        if self.depth == 1 {
            weights.others[0][1] = T::one();
        }
    }
}

#[inline(always)]
fn alternate<T: Real, S: Simd>(simd: S, values: [T; 2]) -> T::Vector<S> {
    <T::Vector<S>>::from_fn(
        simd,
        #[inline(always)]
        |lane| values[lane % 2],
    )
}

impl<T: Real, S: Simd, const K: usize> Weights<T, S, K> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zeros = [SimdBase::splat(simd, T::zero()); K];
        Self {
            along_u: zeros,
            others: zeros,
        }
    }

    /// For each cell, its weight along v and along w.
    #[inline(always)]
    pub fn across(&self) -> &[[T; 2]] {
        // SAFETY: a vector is its lanes and nothing else.
        unsafe { std::slice::from_raw_parts(self.others.as_ptr().cast(), K * lanes::<T, S>() / 2) }
    }

    /// The weights along u, in one of the sample's planes.
    #[inline(always)]
    pub fn line(&self, plane: usize) -> [T::Vector<S>; K] {
        let mut line = self.along_u;
        for part in &mut line {
            *part *= self.across()[plane][1];
        }
        line
    }
}

impl<T: Real> Visit<'_, T> {
    /// Which of a sample's planes the block has, where its first row starts in the first of them,
    /// and where its cells start in a row.
    #[inline(always)]
    pub fn place(self, sample: &Sample<T>, stride: usize) -> (Range<usize>, usize, usize) {
        let (plane, cell) = (usize::from(sample.plane), usize::from(sample.cell));
        let first = plane.max(self.planes.start);
        let end = (plane + self.stencil.depth).min(self.planes.end);
        let row = (first - self.planes.start) * self.sheet.rows + cell / TILE;
        (first - plane..end - plane, row * stride, 2 * (cell % TILE))
    }
}
