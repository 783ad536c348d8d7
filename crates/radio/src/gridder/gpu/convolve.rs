//! Between the samples and the grid: spreading, and its transpose.

use std::ops::Range;

use lumex_base::{Real, Result, pieces};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr};
use lumex_kernels::radio::{INTERPOLATE, SPREAD};
use num_complex::Complex;

use super::budget::Budget;
use super::layout::{Layout, Pass, Sorted, TILE};
use super::part::Part;
use super::schedule::Step;
use crate::gridder::scheme::Scheme;
use crate::gridder::window::MOST_TERMS;

/// Shorter shares would cost more to store than to compute.
const SHORTEST_SHARE: usize = 256;
const WARP: usize = 32;

/// The even and then the odd coefficients.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pieces<T>([[[T; MOST_TERMS]; 8]; 2]);

impl<T: Real> Pieces<T> {
    pub fn new(scheme: &Scheme) -> Self {
        let pieces = scheme.window.pieces();
        // As in `window.cuh`.
        assert!(pieces.terms <= if scheme.window.support <= 8 { 5 } else { 9 });
        Self([pieces.even, pieces.odd].map(|part| part.map(|terms| terms.map(T::from_double))))
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Spreading<T> {
    sorted: Sorted<T>,
    layout: Layout,
    pass: Pass,
    values: Ptr<Complex<T>>,
    grid: Ptr<Complex<T>>,
    census: Ptr<u64>,
    share_tiles: Ptr<i32>,
    share_sums: Ptr<Complex<T>>,
    share_count: Ptr<u32>,
    most_shares: u32,
    share_length: u32,
    last_tier: u32,
    launches: u32,
    launch: u32,
    pieces: Pieces<T>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Interpolation<T> {
    sorted: Sorted<T>,
    layout: Layout,
    pass: Pass,
    grid: Ptr<Complex<T>>,
    values: Ptr<Complex<T>>,
    from: u32,
    to: u32,
    pieces: Pieces<T>,
}

/// What spreading needs besides the grid.
pub struct Shares<T> {
    census: Buffer<u64>,
    tiles: Buffer<i32>,
    sums: Buffer<Complex<T>>,
    count: Buffer<u32>,
}

impl<T: Real> Shares<T> {
    pub fn new(gpu: &Gpu, scheme: &Scheme, budget: &Budget) -> Result<Self> {
        let cells = budget.planes * TILE * TILE;
        let samples = budget.parts.first().map_or(0, |part| part.samples.len());
        let wanted = samples * scheme.reach().pow(2) / SHORTEST_SHARE;
        let count = wanted
            .min(budget.share_bytes / (cells * size_of::<Complex<T>>() + 4))
            .max(1);
        Ok(Self {
            census: gpu.allocate(budget.rows * scheme.grid[1] / (TILE * TILE))?,
            tiles: gpu.allocate(count)?,
            sums: gpu.allocate(count * cells)?,
            count: gpu.allocate(1)?,
        })
    }
}

pub struct Convolution<'a, T> {
    pub gpu: &'a Gpu,
    pub scheme: &'a Scheme,
    pub pieces: &'a Pieces<T>,
    pub part: &'a Part<T>,
    pub grid: Ptr<Complex<T>>,
}

impl<T: Real> Convolution<'_, T> {
    /// Writes every cell that the pass holds.
    pub fn spread(&self, step: &Step, shares: &Shares<T>) -> Result<()> {
        let (gpu, scheme) = (self.gpu, self.scheme);
        // No tile has more shares than whole lengths, so together they cannot outnumber the room.
        let visits = step.samples.len() * scheme.reach().pow(2);
        let share_length = visits
            .div_ceil(shares.tiles.all().len())
            .max(SHORTEST_SHARE);
        let most_shares = visits / share_length;
        let launches = step.samples.len().div_ceil(samples_in_a_launch::<T>());
        let spreading = Spreading {
            sorted: self.part.sorted(),
            layout: scheme.into(),
            pass: step.pass,
            values: self.part.values.ptr(),
            grid: self.grid,
            census: shares.census.ptr(),
            share_tiles: shares.tiles.ptr(),
            share_sums: shares.sums.ptr(),
            share_count: shares.count.ptr(),
            most_shares: most_shares as u32,
            share_length: share_length as u32,
            last_tier: scheme.tiers() as u32 - 1,
            launches: launches as u32,
            launch: 0,
            pieces: *self.pieces,
        };
        let tiles = step.pass.rows() * scheme.grid[1] / (TILE * TILE);
        let name = if scheme.depth == 1 {
            "spread_flat"
        } else {
            "spread"
        };
        gpu.clear(shares.count.all())?;
        let queue = |name, threads, block, launch| {
            let arguments = Spreading {
                launch,
                ..spreading
            };
            gpu.kernel_in::<T>(&SPREAD, name)?
                .launch(Launch::covering(threads, block), &arguments)
        };
        queue("take_census", tiles, 256, 0)?;
        let threads = ((most_shares + tiles) * WARP).div_ceil(launches);
        (0..launches as u32).try_for_each(|launch| queue(name, threads, 128, launch))?;
        queue("combine", most_shares * 256, 256, 0)
    }

    /// Passes must come in the order of their planes: a value starts with its first.
    pub fn interpolate(&self, step: &Step) -> Result<()> {
        let arguments = |samples: Range<usize>| Interpolation {
            sorted: self.part.sorted(),
            layout: self.scheme.into(),
            pass: step.pass,
            grid: self.grid,
            values: self.part.values.ptr(),
            from: samples.start as u32,
            to: samples.end as u32,
            pieces: *self.pieces,
        };
        let name = match (self.scheme.depth, self.scheme.window.support) {
            (1, ..=8) => "interpolate_flat",
            (1, _) => "interpolate_flat_wide",
            (_, ..=8) => "interpolate",
            _ => "interpolate_wide",
        };
        let kernel = self.gpu.kernel_in::<T>(&INTERPOLATE, name)?;
        pieces(step.samples.clone(), samples_in_a_launch::<T>()).try_for_each(|samples| {
            kernel.launch(Launch::covering(samples.len(), 128), &arguments(samples))
        })
    }
}

/// Keeps a launch well below a display's watchdog, also on cards that are slow in double.
fn samples_in_a_launch<T>() -> usize {
    if size_of::<T>() == 4 {
        1 << 27
    } else {
        1 << 24
    }
}
