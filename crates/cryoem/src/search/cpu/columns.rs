//! The transforms along y, with neighbouring columns in the lanes of a vector.
//!
//! Frequencies are handled in groups: a vector's worth of neighbours in the transform's scrambled
//! order. A group also stands for its mirror image, if that is such a block as well.

use fearless_simd::{Simd, SimdBase};
use lumex_base::{MOST_LANES, Real, memory};
use lumex_lanes::fft::{Fft, Sink, Stage};
use lumex_lanes::{Pair, lanes};

use super::plan::transform;

/// How far ahead of their use blocks are requested from memory.
const PREFETCHED_BYTES: usize = 4096;

/// Part of a real image.
#[derive(Clone, Copy)]
pub struct Window<'a, T> {
    pub values: &'a [T],
    pub pitch: usize,
    pub size: [usize; 2],
}

pub struct Columns<T, S> {
    simd: S,
    fft: Fft<T>,
    /// The row of a window that goes to the origin.
    centre: usize,
    /// For each slot, that of the opposite frequency.
    opposites: Vec<usize>,
    /// The first slot of each group.
    groups: Vec<usize>,
    /// For each block of slots, twice its group, plus one for the mirror image.
    sources: Vec<usize>,
}

impl<T: Real, S: Simd> Columns<T, S> {
    pub fn new(simd: S, length: usize, centre: usize) -> Self {
        let fft = transform::<T, S>(length);
        let mut opposites = vec![0; length];
        for frequency in 0..length {
            opposites[fft.slot(frequency)] = fft.slot(length - frequency);
        }
        let lanes = lanes::<T, S>();
        let (mut groups, mut sources) = (Vec::new(), Vec::<usize>::new());
        for first in (0..length).step_by(lanes) {
            let mirror = opposites[first] / lanes;
            let is_mirrored = |lane| opposites[first + lane] == (mirror + 1) * lanes - 1 - lane;
            if mirror < sources.len() && (0..lanes).all(is_mirrored) {
                sources.push(sources[mirror] + 1);
            } else {
                sources.push(2 * groups.len());
                groups.push(first);
            }
        }
        Self {
            simd,
            fft,
            centre,
            opposites,
            groups,
            sources,
        }
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// For each of the first rows, how many of these leave [`Self::backward`] before it.
    pub fn places(&self, rows: usize) -> Vec<usize> {
        let stride = self.fft.stages()[1].span();
        let order = (0..stride).flat_map(|first| (first..rows).step_by(stride));
        let mut places = vec![0; rows];
        for (place, row) in order.enumerate() {
            places[row] = place;
        }
        places
    }

    /// Twice the transform of a band of the window, two vectors wide, as `[column, group]`.
    #[inline(never)]
    pub fn forward(
        &self,
        window: Window<T>,
        band: usize,
        line: &mut [Pair<T, S>],
        spectra: &mut [Pair<T, S>],
    ) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let (lanes, zero) = (lanes::<T, S>(), Pair::zero(simd));
                let (length, first) = (self.fft.length, 2 * lanes * band);
                let line = &mut line[..length];
                line[window.size[1] - self.centre..length - self.centre].fill(zero);
                let mut slot = length - self.centre;
                for y in 0..window.size[1] {
                    slot = if slot == length { 0 } else { slot };
                    let row = &window.values[y * window.pitch..][first..window.size[0]];
                    line[slot].re = padded::<T, S>(simd, row);
                    line[slot].im = padded::<T, S>(simd, row.get(lanes..).unwrap_or_default());
                    slot += 1;
                }
                self.fft.run(simd, line);
                let (mut left, mut right) = ([zero; MOST_LANES], [zero; MOST_LANES]);
                for group in 0..self.groups.len() {
                    let (first, to) = (self.groups[group], &mut spectra[2 * lanes * group..]);
                    for lane in 0..lanes {
                        let (z, w) = (line[first + lane], line[self.opposites[first + lane]]);
                        (left[lane].re, left[lane].im) = (z.re + w.re, z.im - w.im);
                        (right[lane].re, right[lane].im) = (z.im + w.im, w.re - z.re);
                    }
                    Pair::transpose(&left, to);
                    Pair::transpose(&right, &mut to[lanes..]);
                }
            },
        );
    }

    /// Transforms a strip of columns back. Those of a group and of its mirror image start at
    /// `strip[group * pitches[1]]` and `pitches[0]` later.
    pub fn backward(
        &self,
        strip: &[Pair<T, S>],
        pitches: [usize; 2],
        line: &mut [Pair<T, S>],
        sink: impl Sink<T, S>,
    ) {
        let (line, stages) = (&mut line[..self.fft.length], self.fft.stages());
        self.pieces_backward(stages, strip, pitches, 0, line);
        stages[0].undo_into(self.simd, line, sink);
    }

    /// Undoes all stages after the first of these, for the slots from `first`.
    fn pieces_backward(
        &self,
        stages: &[Stage<T>],
        strip: &[Pair<T, S>],
        pitches: [usize; 2],
        first: usize,
        values: &mut [Pair<T, S>],
    ) {
        let length = stages[0].cached_length::<S>(1).next_multiple_of(MOST_LANES);
        for (part, first) in values.chunks_mut(length).zip((first..).step_by(length)) {
            if stages.len() == 2 {
                self.gather(strip, pitches, first, part);
            } else {
                self.pieces_backward(&stages[1..], strip, pitches, first, part);
                stages[1].undo(self.simd, part);
            }
        }
    }

    /// Fetches the slots from `first`, and undoes the last stage.
    #[inline(never)]
    fn gather(
        &self,
        strip: &[Pair<T, S>],
        pitches: [usize; 2],
        first: usize,
        values: &mut [Pair<T, S>],
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let lanes = lanes::<T, S>();
                let start = |source: usize| source / 2 * pitches[1] + source % 2 * pitches[0];
                for index in 0..values.len() / lanes {
                    let (to, block) =
                        (&mut values[index * lanes..][..lanes], first / lanes + index);
                    if let Some(&later) =
                        self.sources.get(block + PREFETCHED_BYTES / size_of_val(to))
                    {
                        let address = strip.as_ptr().wrapping_add(start(later)).cast::<u8>();
                        for line in 0..size_of_val(to) / 64 {
                            memory::prefetch_far(address.wrapping_add(64 * line));
                        }
                    }
                    let source = self.sources[block];
                    let from = &strip[start(source)..][..lanes];
                    let mut square = [from[0]; MOST_LANES];
                    Pair::transpose(from, &mut square);
                    if source.is_multiple_of(2) {
                        undo_last_stage(&square, to);
                    } else {
                        let mut mirrored = square;
                        for lane in 0..lanes {
                            mirrored[lane] = square[lanes - 1 - lane].exchanged();
                        }
                        undo_last_stage(&mirrored, to);
                    }
                }
                if lanes < 4 {
                    for four in values.as_chunks_mut().0 {
                        *four = Pair::inverse_dft4(*four);
                    }
                }
            },
        );
    }
}

/// Merely copies a block that is shorter than a butterfly.
#[inline(always)]
fn undo_last_stage<T: Real, S: Simd>(block: &[Pair<T, S>; MOST_LANES], to: &mut [Pair<T, S>]) {
    let (fours, rest) = to.as_chunks_mut();
    for index in 0..lanes::<T, S>() / 4 {
        fours[index] = Pair::inverse_dft4(block.as_chunks().0[index]);
    }
    rest.copy_from_slice(&block[..rest.len()]);
}

/// The first of the values, followed by zeros if they are too few.
#[inline(always)]
fn padded<T: Real, S: Simd>(simd: S, values: &[T]) -> T::Vector<S> {
    match values.get(..lanes::<T, S>()) {
        Some(whole) => SimdBase::from_slice(simd, whole),
        None => SimdBase::from_fn(simd, |lane| values.get(lane).map_or(T::zero(), |&x| x)),
    }
}
