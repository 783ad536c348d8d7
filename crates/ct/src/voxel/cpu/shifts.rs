//! How far the voxels of a tile are moved in two frames of a displacement field.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::{Real, Result};
use lumex_lanes::lanes;

use super::tile::{Line, Lines, Tile, Tiling};
use crate::grid::Grid;
use crate::motion::Motion;

/// Each line has three components in each of two frames.
const QUANTITIES: usize = 6;

/// The two frames around a view.
pub struct Field<'a, T: Real> {
    frames: [Cow<'a, [T]>; 2],
    grid: Grid,
    volume: Grid,
    /// For each axis, and each of the volume's voxels along it.
    brackets: [Vec<Option<Bracket>>; 3],
}

/// The field's nodes on either side of a voxel.
#[derive(Clone, Copy)]
struct Bracket {
    lower: u32,
    upper: u32,
    fraction: f64,
}

/// As in a warp, a field holds its edge values for half a node more, and is zero beyond.
fn brackets(axis: usize, volume: &Grid, field: &Grid) -> Vec<Option<Bracket>> {
    const ROUNDING: f64 = 1e-9;
    let last = field.size[axis] as f64 - 1.0;
    let bracket = |index: usize| {
        let place = field.indices(volume.point([index as f64; 3]))[axis];
        let held = place.clamp(0.0, last);
        (-0.5..last + 0.5)
            .contains(&(place + ROUNDING))
            .then(|| Bracket {
                lower: held.floor() as u32,
                upper: held.ceil() as u32,
                fraction: held.fract(),
            })
    };
    (0..volume.size[axis]).map(bracket).collect()
}

impl<'a, T: Real> Field<'a, T> {
    pub fn new(motion: &Motion<'a>, view: usize, volume: &Grid) -> Result<Self> {
        let length = 3 * motion.grid.count();
        let frame = |frame: usize| {
            motion
                .field
                .slice(frame * length..(frame + 1) * length)
                .converted()
        };
        let [earlier, later] = motion.blend(view).0;
        Ok(Self {
            frames: [frame(earlier)?, frame(later)?],
            grid: motion.grid,
            volume: *volume,
            brackets: [0, 1, 2].map(|axis| brackets(axis, volume, &motion.grid)),
        })
    }

    /// The shifts, in voxels, of the line along `axes[0]` that starts at the voxel `first`.
    fn sample(&self, axes: [usize; 3], first: [usize; 3], length: usize, lines: &mut [Line<T>]) {
        lines.as_flattened_mut().fill(T::zero());
        let sides = [axes[1], axes[2]].map(|axis| self.brackets[axis][first[axis]]);
        let [Some(across), Some(deep)] = sides else {
            return;
        };
        let strides = axes.map(|axis| [1, self.grid.size[0], self.grid.slice_count()][axis]);
        let ends = |side: Bracket| {
            [
                (side.lower, 1.0 - side.fraction),
                (side.upper, side.fraction),
            ]
        };
        let corners: [_; 4] = std::array::from_fn(|corner| {
            let ((i, p), (k, q)) = (ends(across)[corner % 2], ends(deep)[corner / 2]);
            (
                i as usize * strides[1] + k as usize * strides[2],
                T::from_double(p * q),
            )
        });
        let scales = axes.map(|axis| T::from_double(1.0 / self.volume.spacing[axis]));
        let at_node = |node: u32| -> [T; QUANTITIES] {
            std::array::from_fn(|quantity| {
                let start = axes[quantity % 3] * self.grid.count() + node as usize * strides[0];
                let values = &self.frames[quantity / 3][start..];
                let add = |sum, &(offset, weight): &(usize, T)| sum + weight * values[offset];
                corners.iter().fold(T::zero(), add) * scales[quantity % 3]
            })
        };

        let mut known = [(u32::MAX, [T::zero(); QUANTITIES]); 2];
        for along in 0..length {
            let Some(bracket) = self.brackets[axes[0]][first[axes[0]] + along] else {
                continue;
            };
            // Neighbouring nodes differ in parity, so both stay known.
            let [lower, upper] = [bracket.lower, bracket.upper].map(|node| {
                let slot = &mut known[node as usize % 2];
                if slot.0 != node {
                    *slot = (node, at_node(node));
                }
                slot.1
            });
            let fraction = T::from_double(bracket.fraction);
            for (line, (lower, upper)) in lines.iter_mut().zip(lower.into_iter().zip(upper)) {
                line[along] = lower + fraction * (upper - lower);
            }
        }
    }
}

pub struct Shifts<T> {
    lines: Lines<T>,
}

/// Some lines' shifts during one view.
#[derive(Clone, Copy)]
pub struct Moved<'a, T> {
    lines: &'a [[Line<T>; QUANTITIES]],
    /// Of the later frame.
    share: T,
}

impl<T: Real> Shifts<T> {
    pub fn new(tiling: &Tiling, motion: Option<&Motion>) -> Result<Self> {
        let lines = Lines::new(motion.map_or(0, |_| QUANTITIES * tiling.lines()))?;
        Ok(Self { lines })
    }

    pub fn find(&mut self, field: &Field<T>, tile: &Tile<T>) {
        let [length, width, depth] = tile.size();
        let lines = self.lines.all_mut().chunks_exact_mut(QUANTITIES);
        for (line, lines) in (0..width * depth).zip(lines) {
            let mut first = tile.first;
            first[tile.axes[1]] += line % width;
            first[tile.axes[2]] += line / width;
            field.sample(tile.axes, first, length, lines);
        }
    }

    pub fn at(&self, share: f64) -> Moved<'_, T> {
        Moved {
            lines: self.lines.all().as_chunks().0,
            share: T::from_double(share),
        }
    }
}

impl<T: Real> Moved<'_, T> {
    pub fn of(self, lines: Range<usize>) -> Self {
        let lines = &self.lines[lines];
        Self { lines, ..self }
    }

    /// Along one of the tile's axes, for the voxels of a line from `first` on.
    #[inline(always)]
    pub fn shift<S: Simd>(self, simd: S, line: usize, axis: usize, first: usize) -> T::Vector<S> {
        let (line, range) = (&self.lines[line], first..first + lanes::<T, S>());
        let earlier = <T::Vector<S>>::from_slice(simd, &line[axis][range.clone()]);
        let later = <T::Vector<S>>::from_slice(simd, &line[3 + axis][range]);
        (later - earlier).mul_add(self.share, earlier)
    }
}
