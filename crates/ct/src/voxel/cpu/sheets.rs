//! A batch of views, each with v fastest and a border of zeros.

use lumex_base::{Error, MOST_LANES, Monitor, Real, Result, describe_shape, memory, threads};
use ndarray::{ArrayViewMut2, Axis, s};

use super::Filler;
use super::upright::MOST_WINDOWS;
use crate::geometry::Matrix;
use crate::grid::Grid;

const MOST_VIEWS: usize = 64;
const MOST_BYTES: usize = 256 << 20;
/// Rows that one task fills.
const BAND: usize = 128;
/// The zeros before the first column, and before each column's first row. With two of those, a
/// position held at either end of a column reads only zeros.
pub const BORDER: [usize; 2] = [1, 2];
/// What a window may read past the last column.
const SLACK: usize = (MOST_WINDOWS + 1) * MOST_LANES;

pub struct Sheets<T> {
    size: [usize; 2],
    /// From one column to the next.
    stride: usize,
    /// From one view to the next.
    length: usize,
    values: Vec<T>,
}

/// One view, as one tile sees it.
#[derive(Clone, Copy)]
pub struct Sampler<'a, T> {
    /// Holds all four neighbours of every position from 0 to just below `ends`.
    pub values: &'a [T],
    pub stride: usize,
    /// The first column and row of zeros past the panel.
    pub ends: [T; 2],
    /// From a place in the tile to a position in `values`.
    pub matrix: [[T; 4]; 3],
    pub is_weighted: bool,
}

/// Spreads the same rows of neighbouring columns over the sets of a cache.
fn stride_for<T>(rows: usize) -> usize {
    let (least, line) = (rows + BORDER[1], 64 / size_of::<T>());
    let mut lines = least.div_ceil(line);
    if lines < 16 {
        return least;
    }
    while ![5, 7, 9, 11].contains(&(lines % 16)) {
        lines += 1;
    }
    lines * line
}

impl<T: Real> Sheets<T> {
    pub fn new(panel: &Grid) -> Result<Self> {
        let [columns, rows, views] = panel.size;
        let stride = stride_for::<T>(rows);
        let length = (columns + 2 * BORDER[0]) * stride + SLACK;
        if u32::try_from(length).is_err() {
            let size = describe_shape(&[columns, rows]);
            let message = format!("a view of {size} pixels is beyond the limit of about 2^32");
            return Err(Error::rejected("tooLarge", message));
        }
        let capacity = (MOST_BYTES / size_of::<T>() / length).clamp(1, MOST_VIEWS.min(views));
        Ok(Self {
            size: [columns, rows],
            stride,
            length,
            values: memory::filled(capacity * length, T::zero())?,
        })
    }

    pub fn capacity(&self) -> usize {
        self.values.len() / self.length
    }

    pub fn fill(
        &mut self,
        views: &[usize],
        fillers: &mut [Filler<T>],
        monitor: &Monitor,
    ) -> Result<()> {
        let ([columns, rows], stride) = (self.size, self.stride);
        let mut panels: Vec<_> = (self.values.chunks_exact_mut(self.length))
            .map(|sheet| {
                let inner = &mut sheet[BORDER[0] * stride..];
                let inner = ArrayViewMut2::from_shape((columns, stride), inner);
                (inner.expect("made to this size")).slice_move(s![.., BORDER[1]..BORDER[1] + rows])
            })
            .collect();
        let bands = panels.iter_mut().zip(views).flat_map(|(panel, &view)| {
            let bands = panel.axis_chunks_iter_mut(Axis(1), BAND).enumerate();
            bands.map(move |(index, band)| (view, index * BAND, band))
        });
        threads::share(bands, fillers, |filler, (view, first_row, band)| {
            filler(view, first_row, band)?;
            monitor.check()
        })
    }

    /// `matrix` gives the panel's own indices.
    pub fn sampler(&self, slot: usize, matrix: Matrix, is_weighted: bool) -> Sampler<'_, T> {
        let w = matrix[2];
        let bordered = |i: usize| [0, 1, 2, 3].map(|j| matrix[i][j] + BORDER[i] as f64 * w[j]);
        Sampler {
            values: &self.values[slot * self.length..][..self.length],
            stride: self.stride,
            ends: [0, 1].map(|i| T::from_double((self.size[i] + BORDER[i]) as f64)),
            matrix: [bordered(0), bordered(1), w].map(|row| row.map(T::from_double)),
            is_weighted,
        }
    }
}
