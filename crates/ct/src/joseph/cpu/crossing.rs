//! The heights at which the rays of an upright piece cross one slice.

use std::ops::Range;

use fearless_simd::prelude::*;
use lumex_base::Real;

use super::layout::Layout;
use super::paths::{Columns, Ends};
use super::pieces::MOST_ROWS;
use super::row::{Row, TO_LOW_BITS, confine, low_bits, vectors};

/// A little more than the most that a ray moves in y within half a slice.
const HALF_STEP: f64 = 0.501;

/// For each row of rays that meets a slice, from the first.
pub struct Heights<T> {
    /// The lowest row of the sheet that it reads, for [`low_bits`].
    first_cells: [f64; MOST_ROWS],
    /// How far above that the reference column's ray is.
    offsets: [T; MOST_ROWS],
}

/// How the columns of one vector cross one slice. The large part of each height is worked out
/// in double, for a reference column, so that single holds only small differences.
pub struct Crossing<T: Real, S: Simd> {
    slice: usize,
    lane: usize,
    /// Where each column's first line starts, for [`low_bits`], and the weight of its second.
    lines: Row<f64>,
    blends: Row<T>,
    shares: T::Vector<S>,
    /// Each column's height above the reference in the first row, and its change a row.
    lead: T::Vector<S>,
    gain: T::Vector<S>,
    /// The rows of rays that meet the slice, and those of them that keep clear of its ends.
    rows: Range<usize>,
    clear_rows: Range<usize>,
    /// How many rows of the sheet one row of rays reads, and those that all of them do.
    reach: usize,
    pub cells: Range<usize>,
    top: usize,
}

impl<T: Real, S: Simd> Crossing<T, S> {
    pub const LANES: usize = <T::Vector<S>>::LEN;

    #[inline(always)]
    pub fn new(
        simd: S,
        layout: &Layout,
        columns: &Columns,
        [slice, lane]: [usize; 2],
        row_count: usize,
        heights: &mut Heights<T>,
    ) -> Option<Self> {
        let [top, last_line] = layout.last();
        let shares = columns.first_row.ends.shares(simd, slice);
        let [mut lines, mut blends, mut starts, mut rises] = [Row::<f64>::zero(); 4];
        for lane in vectors::<f64, S>() {
            let [y, across] = &columns.first_row.lines;
            let across = confine::<S>(across.at(simd, lane, slice), last_line);
            lines.set::<S>(
                lane,
                across
                    .floor()
                    .mul_add(layout.line_length as f64, TO_LOW_BITS),
            );
            blends.set::<S>(lane, across - across.floor());
            starts.set::<S>(lane, y.at(simd, lane, slice));
            rises.set::<S>(lane, columns.rise.at(simd, lane, slice));
        }

        // Depth changes one way across the columns, so the outermost bound the heights of all.
        let taking_part = hull(lane..lane + Self::LANES, |lane| shares.0[lane] > 0.0);
        let (left, right) = (taking_part.start, taking_part.last()?);
        let bounds = |row: usize| {
            let height = |lane: usize| starts.0[lane] + rises.0[lane] * row as u32 as f64;
            let (a, b) = (height(left), height(right));
            if a < b { [a, b] } else { [b, a] }
        };
        let meets = |row: usize| bounds(row)[1] > -HALF_STEP && bounds(row)[0] < top + HALF_STEP;
        let rows = hull(0..row_count, meets);
        if rows.is_empty() {
            return None;
        }
        let is_clear = |row: usize| bounds(row)[0] > HALF_STEP && bounds(row)[1] < top - HALF_STEP;
        let clear_rows = hull(rows.clone(), is_clear);
        let spread = |row: usize| bounds(row)[1] - bounds(row)[0];
        let spread = spread(rows.start).max(spread(rows.end - 1)).min(top);
        let reach = spread as u32 as usize + 3;

        let first_row = rows.start as f64;
        let from_first_row =
            |lane: usize| [starts.0[lane] + rises.0[lane] * first_row, rises.0[lane]];
        let reference = [from_first_row(left), from_first_row(right)];
        let cells = heights.fill(simd, reference, rows.len(), top);
        let (mut lead, mut gain) = (Row::<f64>::zero(), Row::<f64>::zero());
        for lane in vectors::<f64, S>() {
            let (takes_part, rise) = (shares.get(simd, lane).simd_gt(0.0), rises.get(simd, lane));
            let (start, zero) = (
                starts.get(simd, lane) + rise * first_row,
                S::f64s::splat(simd, 0.0),
            );
            lead.set::<S>(lane, takes_part.select(start - reference[0][0], zero));
            gain.set::<S>(lane, takes_part.select(rise - reference[0][1], zero));
        }
        Some(Self {
            slice,
            lane,
            lines,
            blends: blends.rounded(),
            shares: shares.rounded::<T>().get(simd, lane),
            lead: lead.rounded::<T>().get(simd, lane),
            gain: gain.rounded::<T>().get(simd, lane),
            rows,
            clear_rows,
            reach,
            cells: cells.start / Self::LANES * Self::LANES..cells.end + reach,
            top: top as usize,
        })
    }

    /// Calls `visit(row, first cell, heights above it, shares, reach)` for each row of rays.
    #[inline(always)]
    pub fn for_each_row(
        &self,
        simd: S,
        heights: &Heights<T>,
        ends: &[Ends],
        mut visit: impl FnMut(usize, usize, T::Vector<S>, T::Vector<S>, usize),
    ) {
        let (rows, clear) = (&self.rows, &self.clear_rows);
        for row in (rows.start..clear.start).chain(clear.end..rows.end) {
            let number = row - rows.start;
            let cell = low_bits(heights.first_cells[number]);
            let lead = self.gain.mul_add(T::from_double(number as f64), self.lead);
            let height = (lead + heights.offsets[number]).max(T::zero());
            let height = height.min(T::from_double((self.top - cell) as f64));
            let shares = ends[row].shares(simd, self.slice).rounded::<T>();
            visit(row, cell, height, shares.get(simd, self.lane), self.reach);
        }
        // The usual reaches get loops of their own, unrolled.
        match self.reach {
            3 => self.for_each_clear_row(simd, heights, 3, &mut visit),
            4 => self.for_each_clear_row(simd, heights, 4, &mut visit),
            reach => self.for_each_clear_row(simd, heights, reach, &mut visit),
        }
    }

    #[inline(always)]
    fn for_each_clear_row(
        &self,
        simd: S,
        heights: &Heights<T>,
        reach: usize,
        visit: &mut impl FnMut(usize, usize, T::Vector<S>, T::Vector<S>, usize),
    ) {
        let numbers =
            self.clear_rows.start - self.rows.start..self.clear_rows.end - self.rows.start;
        let mut number = <T::Vector<S>>::splat(simd, T::from_double(numbers.start as f64));
        let rows = (heights.first_cells[numbers.clone()].iter()).zip(&heights.offsets[numbers]);
        for (row, (&cell, &offset)) in self.clear_rows.clone().zip(rows) {
            let height = self.gain.mul_add(number, self.lead) + offset;
            visit(row, low_bits(cell), height, self.shares, reach);
            number += T::one();
        }
    }

    /// Those of its cells that lie in the volume, widened to whole vectors.
    #[inline(always)]
    pub fn voxel_cells(&self) -> Range<usize> {
        self.cells.start..(self.cells.end.min(self.top + 1)).next_multiple_of(Self::LANES)
    }

    /// Where the first line of one of its columns starts, and the weight of the second.
    #[inline(always)]
    pub fn line(&self, number: usize) -> (usize, T) {
        let lane = self.lane + number;
        (low_bits(self.lines.0[lane]), self.blends.0[lane])
    }
}

impl<T: Real> Heights<T> {
    pub fn new() -> Self {
        Self {
            first_cells: [0.0; MOST_ROWS],
            offsets: [T::zero(); MOST_ROWS],
        }
    }

    /// `bounds` are the height in the first row, and its rise, of the reference column and of the
    /// farthest from it. Returns the least and the greatest first cell.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        bounds: [[f64; 2]; 2],
        rows: usize,
        top: f64,
    ) -> Range<usize> {
        let [[start, rise], [other_start, other_rise]] = bounds;
        let mut number = S::f64s::from_fn(simd, |lane| lane as f64);
        let lanes = S::f64s::LEN;
        let runs =
            (self.first_cells.chunks_exact_mut(lanes)).zip(self.offsets.chunks_exact_mut(lanes));
        for (cells, offsets) in runs.take(rows.div_ceil(lanes)) {
            let height = number.mul_add(rise, start);
            let cell =
                confine::<S>(height.min(number.mul_add(other_rise, other_start)), top).floor();
            (cell + TO_LOW_BITS).store_slice(cells);
            for (offset, &above) in offsets.iter_mut().zip((height - cell).as_slice()) {
                *offset = T::from_double(above);
            }
            number += lanes as f64;
        }
        let (first, last) = (
            low_bits(self.first_cells[0]),
            low_bits(self.first_cells[rows - 1]),
        );
        match rise * other_rise > 0.0 {
            true => first.min(last)..first.max(last),
            // At the source the columns spread both ways, and their lower bound has a peak.
            false => 0..top as usize,
        }
    }
}

/// From the first that passes to the last.
#[inline(always)]
fn hull(mut range: Range<usize>, passes: impl Fn(usize) -> bool) -> Range<usize> {
    while range.start < range.end && !passes(range.start) {
        range.start += 1;
    }
    while range.start < range.end && !passes(range.end - 1) {
        range.end -= 1;
    }
    range
}
