//! How the GPU cuts a micrograph into tiles, and the lengths of their transforms.

use std::ops::Range;

use lumex_base::pieces;
use lumex_lanes::fft::good_length;

/// The outputs that a thread of the fused kernels holds.
pub const ROW: usize = 16;

/// As in `kernels/cryoem/lines.cuh`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Order {
    pub radix: i32,
    pub rows_each: i32,
}

/// The transform along one axis of a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub length: usize,
    pub order: Order,
}

impl Line {
    /// For cuFFT.
    pub fn natural(least: usize) -> Self {
        let order = Order {
            radix: 1,
            rows_each: 1,
        };
        let length = good_length(least);
        Self { length, order }
    }

    /// Those that the fused kernels have, shortest first. None is more than an eighth longer than
    /// the last, so no size of image is far slower than its neighbours.
    pub fn fused<T>() -> impl Iterator<Item = Self> {
        let most_threads = 1024 / size_of::<T>();
        let threads = [32, 64, 128, 256]
            .into_iter()
            .filter(move |&count| count <= most_threads);
        threads.flat_map(|threads| {
            (9..=16).map(move |radix| Self {
                length: radix * threads,
                order: Order {
                    radix: radix as i32,
                    rows_each: (threads / ROW) as i32,
                },
            })
        })
    }

    pub fn threads(self) -> usize {
        self.order.rows_each as usize * ROW
    }

    /// The frequencies from 0 to half the length.
    pub fn half(self) -> usize {
        self.length / 2 + 1
    }
}

/// Overlapping tiles along one axis, which share out the centres.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub line: Line,
    pub centres: usize,
    /// The centres of each tile but the last.
    pub step: usize,
}

impl Axis {
    /// That of the fewest tiles of at most `window` pixels, if a template fits in one.
    pub fn step(centres: usize, width: usize, window: usize) -> Option<usize> {
        let most = window.checked_sub(width)? + 1;
        Some(centres.div_ceil(centres.div_ceil(most)))
    }

    pub fn count(self) -> usize {
        self.centres.div_ceil(self.step)
    }

    pub fn tiles(self) -> impl Iterator<Item = Range<usize>> + Clone {
        pieces(0..self.centres, self.step)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Tiling {
    pub x: Axis,
    pub y: Axis,
}

/// A tile's place among all, and its centres.
pub struct Tile {
    pub number: usize,
    pub centres: [Range<usize>; 2],
}

impl Tiling {
    pub fn count(self) -> usize {
        self.x.count() * self.y.count()
    }

    /// With x fastest.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let centres =
            (self.y.tiles()).flat_map(move |ys| self.x.tiles().map(move |xs| [xs, ys.clone()]));
        (centres.enumerate()).map(|(number, centres)| Tile { number, centres })
    }

    pub fn plane(self) -> usize {
        self.x.line.length * self.y.line.length
    }

    /// The last pass takes two x at a time.
    pub fn columns(self) -> usize {
        self.x.step.next_multiple_of(2)
    }

    /// The tally's places for each tile.
    pub fn places(self) -> usize {
        self.columns() * self.y.line.length
    }
}
