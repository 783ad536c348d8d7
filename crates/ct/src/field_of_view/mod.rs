//! The voxels that every view sees. Each edge of each view's panel bounds a half-space, so they
//! form one run in each row along x. The back ends find the runs, and the host fills them.

mod cpu;
mod gpu;

use lumex_base::{Device, Monitor, Result, memory};
use lumex_gpu::{Backend, Cost, run_on};
use rayon::prelude::*;

use crate::fdk::{Filter, Plan};
use crate::scan::Scan;

/// In pixels: keeps rounding from losing a voxel that projects onto an outermost pixel centre.
const SLACK: f64 = 1e-6;
/// Stands for 0 where an edge runs along x, so that a row's bound is then far off to one side.
const LEAST_SLOPE: f64 = 1e-100;

const CORE_SECONDS_PER_BOUND: f64 = 0.1e-9;
const GPU_SECONDS_PER_BOUND: f64 = 10e-12;

/// Each is `[a, b, c]`, for `a j + b k + c` in the row `(j, k)`.
struct Bounds {
    /// What `i` may not be below, and what `-i` may not be below.
    sides: [Vec<[f64; 3]>; 2],
    size: [usize; 3],
}

impl Bounds {
    fn new(scan: &Scan) -> Self {
        let mut sides = [Vec::new(), Vec::new()];
        for view in 0..scan.views.len() {
            let [a, b, w] = scan.index_matrix(view);
            for (row, pixels) in [a, b].into_iter().zip(scan.panel.size) {
                let slack = if pixels == 1 { 0.5 } else { SLACK };
                for (sign, edge) in [(1.0, -slack), (-1.0, (pixels - 1) as f64 + slack)] {
                    let [x, rest @ ..] = [0, 1, 2, 3].map(|i| sign * (row[i] - edge * w[i]));
                    sides[usize::from(x < 0.0)].push(rest.map(|m| -m / x.abs().max(LEAST_SLOPE)));
                }
            }
        }
        let size = scan.volume.size;
        Self { sides, size }
    }

    fn count(&self) -> usize {
        self.sides[0].len() + self.sides[1].len()
    }
}

/// Sets the voxels of `mask` to 1 or 0.
pub fn mark(scan: Scan, mask: &mut [u8], device: Device, monitor: &Monitor) -> Result<()> {
    // FDK widens a displaced panel, whose short side the opposite views make up for.
    let plan = Plan::new(scan.clone(), &Filter::default());
    let bounds = Bounds::new(&plan.map_or(scan, |plan| plan.filtered));
    let width = bounds.size[0];
    let mut runs = memory::zeroed::<[u32; 2]>(mask.len() / width)?;
    let tests = runs.len() as f64 * bounds.count() as f64;
    let cost = Cost {
        one_core_seconds: tests * CORE_SECONDS_PER_BOUND,
        kernel_seconds: tests * GPU_SECONDS_PER_BOUND,
        transferred_bytes: size_of_val(&*runs) + bounds.count() * size_of::<[f64; 3]>(),
    };
    run_on(device, cost, monitor, |backend| {
        monitor.begin(runs.len());
        match backend {
            Backend::Cpu => cpu::find_runs(&bounds, &mut runs, monitor),
            Backend::Gpu(gpu) => gpu::find_runs(gpu, &bounds, &mut runs, monitor),
        }
    })?;
    (mask.par_chunks_mut(width).zip(runs)).try_for_each(|(row, run)| {
        let [first, end] = run.map(|index| index as usize);
        row.fill(0);
        row[first.min(end)..end].fill(1);
        monitor.check()
    })
}
