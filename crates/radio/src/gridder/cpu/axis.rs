//! The FFT along u or v, between cells and pixels.

use fearless_simd::Simd;
use lumex_base::Real;
use lumex_lanes::Pair;
use lumex_lanes::fft::Fft;

use super::sort::TILE;
use crate::gridder::scheme::Scheme;

/// The forward direction runs conjugated, so that this one FFT serves for both.
pub struct Axis<T> {
    fft: Fft<T>,
    /// Where the FFT leaves each cell, including those of the last tile that wrap around.
    pub cell_slots: Vec<u32>,
    /// Where the FFT leaves each pixel.
    pub pixel_slots: Vec<u32>,
    pixels: usize,
}

impl<T: Real> Axis<T> {
    pub fn new(scheme: &Scheme, axis: usize) -> Self {
        let (cells, pixels) = (scheme.grid[axis], scheme.field.size[axis]);
        let fft = Fft::new(cells);
        let slots = |range: std::ops::Range<usize>| range.map(|at| fft.slot(at) as u32).collect();
        let first = cells - pixels / 2;
        Self {
            cell_slots: slots(0..cells.next_multiple_of(TILE) + TILE / 2),
            pixel_slots: slots(first..first + pixels),
            fft,
            pixels,
        }
    }

    /// The length of a line.
    pub fn length(&self) -> usize {
        self.cell_slots.len()
    }

    /// Where a pixel goes in the FFT's input.
    #[inline(always)]
    pub fn place_of(&self, pixel: usize) -> usize {
        match pixel.checked_sub(self.pixels / 2) {
            Some(offset) => offset,
            None => self.fft.length - self.pixels / 2 + pixel,
        }
    }

    /// Transforms a line of cells, after wrapping its end around.
    #[inline(always)]
    pub fn to_pixels<S: Simd>(&self, simd: S, line: &mut [Pair<T, S>]) {
        let (cells, beyond) = line[..self.length()].split_at_mut(self.fft.length);
        for lap in beyond.chunks(self.fft.length) {
            for (cell, &wrapped) in cells.iter_mut().zip(lap) {
                *cell = *cell + wrapped;
            }
        }
        self.fft.run(simd, cells);
    }

    /// Transforms a line in which only the pixels' places have been written.
    #[inline(always)]
    pub fn to_cells<S: Simd>(&self, simd: S, line: &mut [Pair<T, S>]) {
        line[self.pixels.div_ceil(2)..self.fft.length - self.pixels / 2].fill(Pair::zero(simd));
        self.fft.run(simd, line);
    }
}
