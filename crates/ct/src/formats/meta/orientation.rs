//! Turning a file's axes, which may be flipped or swapped, into x, y and z.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use lumex_base::Result;
use rayon::prelude::*;

use super::header::Header;
use crate::formats::Layout;
use crate::geometry::LARGEST_PARAMETER;
use crate::grid::Grid;

/// A direction this close to an axis lies along it: a hundredth of a voxel in a thousand.
const DIRECTION_TOLERANCE: f64 = 1e-5;

pub struct Orientation {
    /// The file's sizes.
    stored: [usize; 3],
    /// For each of x, y and z, the file's axis along it, and whether that runs backwards.
    axes: [(usize, bool); 3],
}

impl Orientation {
    /// Also gives the grid of the turned image.
    pub fn read(header: &Header, sizes: &[usize]) -> Result<(Self, Grid)> {
        let rank = sizes.len();
        let is_tame = |value: &f64| value.abs() <= LARGEST_PARAMETER;
        let numbers = |names: &[&str], count| {
            header.values(names, count, "a number such as -0.5, within 1e9", is_tame)
        };
        let lengths = |name| {
            let is_length = |value: &f64| is_tame(value) && value.is_normal();
            header.values(&[name], rank, "a length such as 0.5, up to 1e9", is_length)
        };
        let spacing = match lengths("ElementSpacing")? {
            None => lengths("ElementSize")?,
            given => given,
        };
        let offset = numbers(&["Offset", "Position", "Origin"], rank)?;
        let matrix = numbers(&["TransformMatrix", "Rotation", "Orientation"], rank * rank)?;
        let along = match matrix {
            Some(matrix) => directions(&matrix, rank).ok_or_else(|| {
                header.source.unsupported(
                    "its TransformMatrix is oblique, and only flips and swaps of x, y and z can \
                     be undone; resample the image, or delete that line to take it as stored",
                )
            })?,
            None => (0..rank).map(|axis| (axis, false)).collect(),
        };

        let unit = unit(header)?;
        let at = |values: &Option<Vec<f64>>, axis| values.as_ref()?.get(axis).map(|mm| mm * unit);
        let stored = [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1));
        let (mut axes, mut grid) = ([(0, false); 3], Grid::centred([1; 3], [1.0; 3]));
        for (axis, &size) in stored.iter().enumerate() {
            let (world, is_opposed) = along.get(axis).copied().unwrap_or((axis, false));
            let step = at(&spacing, axis).unwrap_or(1.0) * if is_opposed { -1.0 } else { 1.0 };
            axes[world] = (axis, step < 0.0);
            (grid.size[world], grid.spacing[world]) = (size, step.abs());
            grid.origin[world] =
                at(&offset, world).unwrap_or(0.0) + step.min(0.0) * (size - 1) as f64;
        }
        Ok((Self { stored, axes }, grid))
    }

    pub fn is_identity(&self) -> bool {
        self.axes == [(0, false), (1, false), (2, false)]
    }

    pub fn stored_slices(&self) -> usize {
        self.stored[2]
    }

    /// Puts the values of some of the file's `slices` where they belong in one frame.
    pub fn place(&self, layout: &Layout, slab: &[u8], slices: Range<usize>, frame: &mut [u8]) {
        match layout.class.size() {
            1 => self.place_as::<u8>(layout, slab, slices, frame),
            2 => self.place_as::<u16>(layout, slab, slices, frame),
            4 => self.place_as::<u32>(layout, slab, slices, frame),
            _ => self.place_as::<u64>(layout, slab, slices, frame),
        }
    }

    fn place_as<E: Pod + Send + Sync>(
        &self,
        layout: &Layout,
        slab: &[u8],
        slices: Range<usize>,
        frame: &mut [u8],
    ) {
        let (slab, frame): (&[E], &mut [E]) = (cast_slice(slab), cast_slice_mut(frame));
        let ([nx, ny, nz], [width, height, _]) = (layout.size, self.stored);
        let strides = [1, width, width * height].map(|voxels| voxels * layout.channels);
        let held = [0..width, 0..height, slices];
        // Along x, y and z: the indices that the slab holds, and where it has each of them.
        let [(xs, x_at), (ys, y_at), (zs, z_at)] = self.axes.map(|(axis, is_backward)| {
            let (Range { start, end }, size) = (held[axis].clone(), self.stored[axis]);
            let indices = match is_backward {
                true => size - end..size - start,
                false => start..end,
            };
            let place = move |index: usize| {
                let stored = if is_backward { size - 1 - index } else { index };
                (stored - start) * strides[axis]
            };
            (indices, place)
        });
        let planes = frame.par_chunks_mut(nx * ny).enumerate();
        (planes.filter(|(plane, _)| zs.contains(&(plane % nz)))).for_each(|(plane, values)| {
            for y in ys.clone() {
                let row = &slab[plane / nz + z_at(plane % nz) + y_at(y)..];
                for (x, value) in xs.clone().zip(&mut values[y * nx + xs.start..]) {
                    *value = row[x_at(x)];
                }
            }
        });
    }
}

/// For each of the file's axes, the one it lies along, and whether it points the other way.
fn directions(matrix: &[f64], rank: usize) -> Option<Vec<(usize, bool)>> {
    let direction = |row: &[f64]| {
        let along = (row.iter()).position(|part| part.abs() > DIRECTION_TOLERANCE)?;
        let is_alone = (row[along + 1..].iter()).all(|part| part.abs() <= DIRECTION_TOLERANCE);
        let is_unit = (row[along].abs() - 1.0).abs() <= DIRECTION_TOLERANCE;
        (is_alone && is_unit).then_some((along, row[along] < 0.0))
    };
    let found: Vec<_> = matrix.chunks(rank).map(direction).collect::<Option<_>>()?;
    let is_complete = (0..rank).all(|axis| found.iter().any(|along| along.0 == axis));
    let keeps_frames = found.get(3).is_none_or(|&along| along == (3, false));
    (is_complete && keeps_frames).then_some(found)
}

/// Millimetres in the header's unit of length.
fn unit(header: &Header) -> Result<f64> {
    let unit = header.text(&["DistanceUnits"])?.unwrap_or_default();
    match unit.to_lowercase().as_str() {
        "" | "?" | "mm" => Ok(1.0),
        "um" => Ok(1e-3),
        "cm" => Ok(10.0),
        _ => Err(header.mismatch("DistanceUnits", &unit, "um, mm or cm")),
    }
}
