//! `out(x) = in(x + D(x))`, and its transpose.
//!
//! Both the volume and the field are trilinear between their voxels' centres, hold their edge
//! values for half a voxel more, and are zero beyond: the extent that ITK gives an image.
//!
//! A displacement is never added to an index, so rounding does not grow with the volume. Both back
//! ends and both directions find it by the same operations, and so agree on what is inside.

mod cpu;
mod gpu;
mod landings;
mod slabs;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lumex_base::{Device, Elements, Monitor, Real, Result};
use lumex_gpu::{Backend, Cost, run_on};

use crate::grid::Grid;

/// A voxel this close to a node of the field, or to its edge, counts as lying on it.
const COINCIDENCE: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Adjoint,
}

/// The field's nodes on either side of a voxel, along one axis. They are one if `fraction` is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bracket {
    lower: u32,
    upper: u32,
    fraction: f64,
}

/// One axis of the volume, as the field sees it.
struct Axis {
    brackets: Vec<Bracket>,
    /// The voxels within the field's extent.
    covered: Range<usize>,
}

impl Axis {
    fn new(axis: usize, grid: &Grid, field: &Grid) -> Self {
        let place = |index: usize| {
            let place = field.indices(grid.point([index as f64; 3]))[axis];
            let half = (2.0 * place).round() / 2.0;
            if (place - half).abs() < COINCIDENCE {
                half
            } else {
                place
            }
        };
        let places: Vec<_> = (0..grid.size[axis]).map(place).collect();
        let last = field.size[axis] as f64 - 1.0;
        let bracket = |place: f64| Bracket {
            lower: place.floor() as u32,
            upper: place.ceil() as u32,
            fraction: place.fract(),
        };
        let first_from = |edge: f64| places.partition_point(|&place| place < edge);
        Self {
            brackets: (places.iter().map(|place| bracket(place.clamp(0.0, last)))).collect(),
            covered: first_from(-0.5)..first_from(last + 0.5),
        }
    }
}

pub struct Warp<'a> {
    grid: Grid,
    field_grid: Grid,
    /// `[x, y, z, 3]`, in millimetres.
    field: Elements<'a>,
    axes: [Axis; 3],
}

impl<'a> Warp<'a> {
    pub fn new(grid: Grid, field_grid: Grid, field: Elements<'a>) -> Self {
        assert_eq!(field.len(), 3 * field_grid.count());
        Self {
            grid,
            field_grid,
            field,
            axes: [0, 1, 2].map(|axis| Axis::new(axis, &grid, &field_grid)),
        }
    }

    /// Some slices of one of the field's three components.
    fn field_slices(&self, component: usize, slices: Range<usize>) -> Elements<'a> {
        let start =
            |slice| component * self.field_grid.count() + slice * self.field_grid.slice_count();
        self.field.slice(start(slices.start)..start(slices.end))
    }
}

pub fn run<T: Real>(
    warp: &Warp,
    direction: Direction,
    input: Elements,
    output: &mut [T],
    device: Device,
    monitor: &Monitor,
) -> Result<()> {
    let [on_core, in_kernel] = match direction {
        Direction::Forward => [8e-9, 20e-12],
        Direction::Adjoint => [14e-9, 100e-12],
    };
    let cost = Cost {
        one_core_seconds: output.len() as f64 * on_core,
        kernel_seconds: output.len() as f64 * in_kernel,
        transferred_bytes: input.bytes().len() + warp.field.bytes().len() + size_of_val(output),
    };
    run_on(device, cost, monitor, |backend| {
        match (backend, direction) {
            (Backend::Cpu, Direction::Forward) => cpu::forward(warp, input, output, monitor),
            (Backend::Cpu, Direction::Adjoint) => cpu::adjoint(warp, input, output, monitor),
            (Backend::Gpu(gpu), Direction::Forward) => {
                gpu::forward(gpu, warp, input, output, monitor)
            }
            (Backend::Gpu(gpu), Direction::Adjoint) => {
                gpu::adjoint(gpu, warp, input, output, monitor)
            }
        }
    })
}
