//! The order of the voxels in a pass: slices across its axis, each a run of lines along another.

use std::ops::Range;

use super::WIDTH;
use crate::grid::Grid;

/// Shorter lines are not worth padding to whole vectors.
pub const SHORTEST_LINE: usize = WIDTH / 2;

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: [usize; 3],
    pub main: usize,
    /// The axis along a line, then the axis from line to line.
    pub across: [usize; 2],
    pub slices: usize,
    /// Lines and slices end in zeros, so that the last voxel too has a next one to blend with.
    pub line_length: usize,
    pub slice_length: usize,
    /// From a voxel to that in the next line; 0 if a slice is one line.
    pub next_line: usize,
}

impl Layout {
    pub fn new(volume: &Grid, main: usize) -> Self {
        let size = volume.size;
        let [first, second] = [[1, 2], [0, 2], [0, 1]][main];
        let across = match main != 1 && size[1] >= SHORTEST_LINE {
            true => [1, 2 - main],
            false if size[first] >= size[second] => [first, second],
            false => [second, first],
        };
        let [along, lines] = across.map(|axis| size[axis]);
        let multiple = if along < SHORTEST_LINE { 1 } else { WIDTH };
        let line_length = (along + 1).next_multiple_of(multiple);
        let next_line = if lines == 1 { 0 } else { line_length };
        Self {
            size,
            main,
            across,
            slices: size[main],
            line_length,
            slice_length: lines * line_length + next_line,
            next_line,
        }
    }

    /// The last index along each of [`Self::across`].
    #[inline(always)]
    pub fn last(&self) -> [f64; 2] {
        let [along, lines] = [self.size[self.across[0]], self.size[self.across[1]]];
        [(along - 1) as f64, (lines - 1) as f64]
    }

    pub fn length(&self) -> usize {
        self.slices * self.slice_length
    }

    fn strides(&self) -> [usize; 3] {
        let mut strides = [1; 3];
        (strides[self.across[1]], strides[self.main]) = (self.line_length, self.slice_length);
        strides
    }

    /// Visits the part of the volume that lies in `range` along `axis`, in squares that span x
    /// and the lines' axis; or in whole rows, if the lines run along x.
    pub fn for_each_block(&self, axis: usize, range: Range<usize>, mut visit: impl FnMut(Block)) {
        let mut part = self.size.map(|side| 0..side);
        part[axis] = range;
        let (mut step, along) = ([WIDTH, 1, 1], self.across[0]);
        step[along] = if along == 0 { self.size[0] } else { WIDTH };
        let (in_volume, in_stack) = (
            [1, self.size[0], self.size[0] * self.size[1]],
            self.strides(),
        );
        let starts = |axis: usize| part[axis].clone().step_by(step[axis]);
        for z in starts(2) {
            for y in starts(1) {
                for x in starts(0) {
                    let offset = |[dx, dy, dz]: [usize; 3]| x * dx + y * dy + z * dz;
                    let side = |axis: usize| step[axis].min(part[axis].end - [x, y, z][axis]);
                    visit(Block {
                        first_row: offset(in_volume),
                        row_stride: in_volume[along],
                        row_length: side(0),
                        first_line: offset(in_stack),
                        line_stride: in_stack[0],
                        line_length: side(along),
                    });
                }
            }
        }
    }
}

/// Rows of the volume that are, transposed, parts of lines of the stack.
pub struct Block {
    first_row: usize,
    row_stride: usize,
    pub row_length: usize,
    first_line: usize,
    line_stride: usize,
    pub line_length: usize,
}

impl Block {
    pub fn row(&self, number: usize, skipped: usize) -> Range<usize> {
        let start = self.first_row + number * self.row_stride - skipped;
        start..start + self.row_length
    }

    pub fn line(&self, number: usize, skipped: usize) -> Range<usize> {
        let start = self.first_line + number * self.line_stride - skipped;
        start..start + self.line_length
    }
}
