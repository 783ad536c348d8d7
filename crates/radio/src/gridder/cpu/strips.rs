//! The transform along v, for a strip: as many neighbouring lines of one plane as there are lanes.
//!
//! Its result is cropped to the image and cut into squares, each transposed so that its lanes are
//! pixels along y, and each belonging to one bundle.

use fearless_simd::{Simd, SimdBase};
use lumex_base::{MOST_LANES, Real, memory};
use lumex_lanes::{Pair, lanes};

use super::axis::Axis;
use super::blocks::{Block, Sheet};
use super::sort::TILE;
use super::storage::{Scattered, prefetch_all};

pub struct Strip<'a> {
    pub plane: usize,
    /// Its first line, along u.
    pub start: usize,
    /// The blocks of the column that it lies in, and of the one whose margin it lies in.
    columns: [&'a [Block]; 2],
}

/// Adds the strips of a plane that any of these columns reach, in order.
pub fn list<'a>(columns: &[&'a [Block]], plane: usize, sheet: Sheet, strips: &mut Vec<Strip<'a>>) {
    let reaches = |blocks: &&&[Block]| blocks.iter().any(|block| block.planes.contains(&plane));
    let earlier = strips.len();
    for &blocks in columns.iter().filter(reaches) {
        let first = blocks[0].column * TILE;
        for start in (first..first + sheet.stride() / 2).step_by(sheet.lanes) {
            let mut latest = strips[earlier..]
                .iter_mut()
                .rev()
                .take_while(|strip| strip.start >= start);
            match latest.find(|strip| strip.start == start) {
                Some(strip) => strip.columns[1] = blocks,
                None => strips.push(Strip {
                    plane,
                    start,
                    columns: [blocks, &[]],
                }),
            }
        }
    }
}

/// Where a strip crosses a sheet.
#[derive(Clone, Copy)]
struct Crossing {
    /// In the group's sheets.
    at: usize,
    first_cell: usize,
    /// Whether the margin ends in the middle of the strip.
    is_half: bool,
}

impl Strip<'_> {
    /// Each crossing, and where the next one starts.
    #[inline(always)]
    fn crossings(&self, sheet: Sheet) -> impl Iterator<Item = (Crossing, usize)> {
        let mut crossings = (self.columns.into_iter().flatten())
            .filter(|block| block.planes.contains(&self.plane))
            .map(move |block| {
                let inset = 2 * (self.start - block.column * TILE);
                let number = block.first_sheet + self.plane - block.planes.start;
                Crossing {
                    at: number * sheet.length() + inset,
                    first_cell: block.row * TILE,
                    is_half: inset + sheet.lanes == sheet.stride(),
                }
            })
            .peekable();
        std::iter::from_fn(move || {
            let crossing = crossings.next()?;
            Some((crossing, crossings.peek().unwrap_or(&crossing).at))
        })
    }

    /// From the sheets to this strip's squares.
    #[inline(always)]
    pub fn adjoint<T: Real, S: Simd>(
        &self,
        simd: S,
        axis: &Axis<T>,
        (sheet, sheets): (Sheet, &[T]),
        line: &mut [T],
        squares: &mut [T],
    ) {
        let (lanes, stride) = (lanes::<T, S>(), sheet.stride());
        let (line, zero) = (Pair::view_mut(simd, line), Pair::<T, S>::zero(simd));
        line[..axis.length()].fill(zero);
        for (crossing, next) in self.crossings(sheet) {
            for (row, cell) in line[crossing.first_cell..][..sheet.rows]
                .iter_mut()
                .enumerate()
            {
                let ahead = sheets.as_ptr().wrapping_add(next + row * stride);
                memory::prefetch(ahead.cast());
                memory::prefetch(ahead.wrapping_add(lanes).cast());
                let values = &sheets[crossing.at + row * stride..];
                let low = <T::Vector<S>>::from_slice(simd, &values[..lanes]);
                let (re, im) = low.deinterleave(match crossing.is_half {
                    true => zero.re,
                    false => SimdBase::from_slice(simd, &values[lanes..2 * lanes]),
                });
                *cell = *cell + Pair { re, im };
            }
        }
        axis.to_pixels(simd, line);
        let squares = Pair::view_mut(simd, squares).chunks_exact_mut(lanes);
        for (square, slots) in squares.zip(axis.pixel_slots.chunks(lanes)) {
            let mut rows = [zero; MOST_LANES];
            for (lane, row) in rows[..lanes].iter_mut().enumerate() {
                *row = line[slots[lane.min(slots.len() - 1)] as usize];
            }
            Pair::transpose(&rows, square);
        }
    }

    /// To the sheets from this strip's squares, which lie `spacing` squares apart.
    ///
    /// # Safety
    /// No other thread may be doing this for the same strip.
    #[inline(always)]
    pub unsafe fn forward<T: Real, S: Simd>(
        &self,
        simd: S,
        axis: &Axis<T>,
        (sheet, sheets): (Sheet, &Scattered<T>),
        line: &mut [T],
        (squares, spacing): (&[T], usize),
    ) {
        let (lanes, stride, pixels) = (lanes::<T, S>(), sheet.stride(), axis.pixel_slots.len());
        let (line, squares) = (
            Pair::view_mut(simd, line),
            Pair::<T, S>::view(simd, squares),
        );
        for first in (0..pixels).step_by(lanes) {
            let ahead = (first + 2 * lanes) * spacing;
            prefetch_all(squares.get(ahead..ahead + lanes).unwrap_or_default());
            let mut rows = [Pair::zero(simd); MOST_LANES];
            Pair::transpose(&squares[first * spacing..], &mut rows);
            for (lane, &row) in rows[..lanes].iter().enumerate() {
                if first + lane < pixels {
                    line[axis.place_of(first + lane)] = row;
                }
            }
        }
        axis.to_cells(simd, line);
        for (crossing, next) in self.crossings(sheet) {
            let slots = &axis.cell_slots[crossing.first_cell..][..sheet.rows];
            for (row, &slot) in slots.iter().enumerate() {
                sheets.prefetch(next + row * stride);
                sheets.prefetch(next + row * stride + lanes);
                let (cell, at) = (line[slot as usize], crossing.at + row * stride);
                let (low, high) = cell.re.interleave(cell.im);
                // SAFETY: these cells of this plane belong to this strip alone.
                unsafe {
                    sheets.write(at, low.as_slice());
                    if !crossing.is_half {
                        sheets.write(at + lanes, high.as_slice());
                    }
                }
            }
        }
    }
}
