//! A scan as the kernels of `kernels/ct/rays.cuh` take it.

use std::ops::Range;

use lumex_base::{Class, Real, Result};
use lumex_gpu::{Gpu, ViewTable, ViewTableHandle};

use crate::geometry::Matrix;
use crate::joseph::{FACE_TOLERANCE, MAIN_AXIS_MARGIN};
use crate::scan::{Rays, Scan};

const MIRRORED: u32 = 8;
const SOURCE_INSIDE: u32 = 16;
/// No sample lies this many voxels beyond the volume.
const BEYOND: f64 = 2.0;
/// The rows that one warp of the upright projector takes.
pub const BAND_ROWS: usize = 256;
/// What the upright kernels' fixed-point numbers hold: pixels to a voxel along y, and voxels.
const ROWS_A_VOXEL: Range<f64> = 0.26..64.0;
const FARTHEST: f64 = 16_384.0;
/// Anything thinner would leave most of their threads idle.
const LEAST_UPRIGHT_SIDE: usize = 8;

type Row<T> = [T; 32];

/// One view, with pixels counted from the middle one, and v rising with y.
struct Centred {
    matrix: Matrix,
    rays: Rays,
    is_mirrored: bool,
    /// The first and last u, and v.
    edges: [[f64; 2]; 2],
}

impl Centred {
    fn new(scan: &Scan, view: usize) -> Self {
        let ([columns, rows, _], [a, b, w]) = (scan.panel.size, scan.index_matrix(view));
        let mut rays = scan.rays(view);
        let is_mirrored = scan.views[view].axes()[1][1] < 0.0;
        let (middle_row, sign) = match is_mirrored {
            true => (rows - 1 - rows / 2, -1.0),
            false => (rows / 2, 1.0),
        };
        let [u, v] = [columns / 2, middle_row].map(|index| index as f64);
        [rays.point[0], rays.direction[0]] = rays.through([u, v]);
        for rise in [&mut rays.point[2], &mut rays.direction[2]] {
            *rise = rise.map(|value| sign * value);
        }
        Self {
            matrix: [
                [0, 1, 2, 3].map(|j| a[j] - u * w[j]),
                [0, 1, 2, 3].map(|j| sign * (b[j] - v * w[j])),
                w,
            ],
            rays,
            is_mirrored,
            edges: [columns, rows]
                .map(|count| [0, count - 1].map(|i| i as f64 - (count / 2) as f64)),
        }
    }

    /// The least and the greatest speed of any ray along an axis.
    fn speeds(&self, axis: usize) -> [f64; 2] {
        let ([left, right], [low, high]) = (self.edges[0], self.edges[1]);
        let corners = [[left, low], [left, high], [right, low], [right, high]];
        let along = corners.map(|pixel| self.rays.through(pixel)[1][axis]);
        let least = along.into_iter().fold(f64::INFINITY, f64::min);
        let most = along.into_iter().fold(f64::NEG_INFINITY, f64::max);
        [least.max(-most).max(0.0), most.max(-least)]
    }

    /// A bit for each axis that cannot be ruled out as a main axis.
    fn main_axes(&self) -> u32 {
        let speeds = [0, 1, 2].map(|axis| self.speeds(axis));
        let least_main = speeds.iter().map(|speed| speed[0]).fold(0.0, f64::max);
        (0..3)
            .map(|axis| u32::from(speeds[axis][1] * 1.01 >= least_main) << axis)
            .sum()
    }

    /// The matrix applied to the corners of a box that holds every sample.
    fn corners(&self, scan: &Scan) -> [[f64; 3]; 8] {
        std::array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| match (corner >> axis) & 1 {
                0 => -BEYOND,
                _ => scan.volume.size[axis] as f64 - 1.0 + BEYOND,
            });
            (self.matrix).map(|row| row[0] * x + row[1] * y + row[2] * z + row[3])
        })
    }

    fn flags(&self, scan: &Scan) -> u32 {
        let reaches_source = self.corners(scan).iter().any(|[.., w]| *w <= 0.0);
        self.main_axes()
            + u32::from(self.is_mirrored) * MIRRORED
            + u32::from(reaches_source) * SOURCE_INSIDE
    }

    fn row<T: Real>(&self, flags: u32) -> Row<T> {
        let (rays, last) = (&self.rays, [self.rays.start, flags.into()]);
        let parts = [
            self.matrix.as_flattened(),
            rays.point.as_flattened(),
            rays.direction.as_flattened(),
            &last,
        ];
        let mut values = parts.into_iter().flatten();
        std::array::from_fn(|_| T::from_double(*values.next().expect("the parts fill a row")))
    }

    /// If the upright kernels can take this upright view, a number that is at least twice the y of
    /// any comb's middle, and half of any distance from it that they form.
    fn upright_reach(&self, scan: &Scan) -> Option<f64> {
        let height = (scan.volume.size[1] + 32) as f64;
        let rows = (scan.panel.size[1] / 2 + BAND_ROWS) as f64;
        let (rise, corners) = (self.matrix[1][1], self.corners(scan));
        let floor = [0, 1, 4, 5].map(|corner| corners[corner]);
        let reach = floor.into_iter().try_fold(0.0, |reach: f64, [_, b, w]| {
            let middle = (BEYOND + b / rise).abs() + 1.0;
            let distance = (middle + height).max(rows * w / rise + 4.0);
            let fits = w > 0.0 && ROWS_A_VOXEL.contains(&(rise / w));
            fits.then(|| reach.max(2.0 * middle).max(distance / 2.0))
        })?;
        (self.main_axes() & 2 == 0 && reach < FARTHEST).then_some(reach)
    }
}

/// `Box<T>`
#[derive(Clone, Copy)]
#[repr(C)]
struct Bounds<T> {
    low: [T; 3],
    high: [T; 3],
    flat_low: [T; 3],
    flat_high: [T; 3],
    flat_slope: [T; 3],
}

impl<T: Real> Bounds<T> {
    /// The box of voxel centres, cut halfway between these slices and their neighbours.
    fn new(size: [usize; 3], slices: &Range<usize>) -> Self {
        let lone = size.map(|side| if side == 1 { 0.5 } else { 0.0 });
        let rounding = |side: usize| 2.0 * T::epsilon().to_double() * side as f64;
        let slack = size.map(|side| FACE_TOLERANCE.max(rounding(side)));
        let mut low = lone.map(|half| -half);
        let mut high = [0, 1, 2].map(|i| size[i] as f64 - 1.0 + lone[i]);
        let mut flat_low = [0, 1, 2].map(|i| low[i] - slack[i]);
        let mut flat_high = [0, 1, 2].map(|i| high[i] + slack[i]);
        if slices.start > 0 {
            [low[2], flat_low[2]] = [slices.start as f64 - 0.5; 2];
        }
        if slices.end < size[2] {
            [high[2], flat_high[2]] = [slices.end as f64 - 0.5; 2];
        }
        let narrow = |values: [f64; 3]| values.map(T::from_double);
        Self {
            low: narrow(low),
            high: narrow(high),
            flat_low: narrow(flat_low),
            flat_high: narrow(flat_high),
            flat_slope: narrow(size.map(|side| FACE_TOLERANCE / side as f64)),
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Setting<T> {
    views: ViewTableHandle<Row<T>>,
    bounds: Bounds<T>,
    spacing: [T; 3],
    main_axis_margin: T,
    size: [i32; 3],
    columns: i32,
    rows: i32,
    first_slice: i32,
    slices: i32,
}

impl<T: Real> Setting<T> {
    /// With the rays clipped to the slab, so that the slabs' projections add up.
    pub fn cut(mut self) -> Self {
        let slices = self.first_slice as usize..(self.first_slice + self.slices) as usize;
        self.bounds = Bounds::new(self.size.map(|side| side as usize), &slices);
        self
    }
}

/// A scan's table of views.
pub struct Views<'a, T> {
    pub scan: &'a Scan,
    table: ViewTable<Row<T>>,
    flags: Vec<u32>,
    /// `Comb`'s rounder, if the upright kernels can take every view.
    pub rounder: Option<f32>,
}

impl<'a, T: Real> Views<'a, T> {
    pub fn bytes(scan: &Scan) -> usize {
        scan.views.len() * size_of::<Row<T>>()
    }

    pub fn new(gpu: &Gpu, scan: &'a Scan) -> Result<Self> {
        let views: Vec<_> = (0..scan.views.len())
            .map(|view| Centred::new(scan, view))
            .collect();
        let flags: Vec<_> = views.iter().map(|view| view.flags(scan)).collect();
        let rows: Vec<_> = views
            .iter()
            .zip(&flags)
            .map(|(view, flags)| view.row(*flags))
            .collect();
        let is_suited = T::CLASS == Class::Single
            && scan.is_upright()
            && scan.volume.size[1].min(scan.panel.size[1]) >= LEAST_UPRIGHT_SIDE;
        let reach = (views.iter()).try_fold(0.0, |most: f64, view| {
            Some(most.max(view.upright_reach(scan)?))
        });
        Ok(Self {
            scan,
            table: gpu.view_table(&rows)?,
            flags,
            rounder: (reach.filter(|_| is_suited))
                .map(|reach| 1.5 * reach.log2().ceil().exp2() as f32),
        })
    }

    /// Whether this may be the main axis of a ray in these views.
    pub fn may_lead(&self, views: &Range<usize>, axis: usize) -> bool {
        self.flags[views.clone()]
            .iter()
            .any(|flags| flags & (1 << axis) != 0)
    }

    pub fn has_source_inside(&self, views: &Range<usize>) -> bool {
        self.flags[views.clone()]
            .iter()
            .any(|flags| flags & SOURCE_INSIDE != 0)
    }

    pub fn setting(&self, views: &Range<usize>, slices: &Range<usize>) -> Setting<T> {
        let Scan { panel, volume, .. } = self.scan;
        Setting {
            views: self.table.views(views.clone()),
            bounds: Bounds::new(volume.size, &(0..volume.size[2])),
            spacing: volume.spacing.map(T::from_double),
            main_axis_margin: T::from_double(MAIN_AXIS_MARGIN),
            size: volume.size.map(|side| side as i32),
            columns: panel.size[0] as i32,
            rows: panel.size[1] as i32,
            first_slice: slices.start as i32,
            slices: slices.len() as i32,
        }
    }
}
