//! The launches of `kernels/ct/adjoint.cu` and `adjoint_upright.cu`.

use std::ops::Range;

use lumex_base::{Class, Real, Result};
use lumex_gpu::{Launch, Ptr, Span};
use lumex_kernels::ct::{ADJOINT, ADJOINT_UPRIGHT};

use super::setting::{Setting, Views};
use crate::batches::{Queue, Slab, Stored, Work};
use crate::scan::Scan;

const STRIP: usize = 16;
const SHELL: usize = 2;
/// The voxels of a block, in the general kernel and in the upright ones.
const BRICK: [usize; 3] = [16, 4, 32];
const UPRIGHT_BRICK: [usize; 3] = [16, 16, 16];
const THREADS: u32 = 128;
/// Of rays with voxels, counting those with no weight.
const UPRIGHT_MEETINGS_A_SECOND: f64 = 5e12;
const MEETINGS_A_SECOND: f64 = 1e12;

#[derive(Clone, Copy)]
#[repr(C)]
struct Weighing<T> {
    setting: Setting<T>,
    stored: Ptr<u8>,
    strips: Ptr<T>,
    class: Class,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Gathering<T> {
    first_block: u32,
    rounder: f32,
    setting: Setting<T>,
    strips: Ptr<T>,
    volume: Ptr<T>,
}

/// The values of one view, in strips.
pub fn striped_view(scan: &Scan) -> usize {
    scan.panel.size[0].next_multiple_of(STRIP) * scan.panel.size[1]
}

/// About how many rays of a view a voxel looks at.
fn rays_a_voxel(scan: &Scan) -> f64 {
    let view = scan.views[0];
    let magnification = if view.is_parallel() {
        1.0
    } else {
        view.sdd / view.sid
    };
    let along = |i: usize| {
        let shadow = 2.0 * magnification * scan.volume.spacing[i] / scan.panel.spacing[i];
        shadow.clamp(2.0, scan.panel.size[i].max(2) as f64)
    };
    along(0) * along(1)
}

/// Adds a batch of views to a slab, by way of `strips`.
pub fn add<T: Real>(
    queue: &Queue,
    table: &Views<T>,
    (views, stored): (&Range<usize>, Stored),
    strips: Span<T>,
    slab: &Slab<T>,
) -> Result<()> {
    let (gpu, scan, setting) = (queue.gpu, table.scan, table.setting(views, &slab.slices));
    let weighing = Weighing {
        setting,
        stored: stored.start,
        strips: strips.ptr(),
        class: stored.class,
    };
    let pixels = Launch::covering(views.len() * scan.panel.slice_count(), 256);
    gpu.kernel_in::<T>(&ADJOINT, "weigh")?
        .launch(pixels, &weighing)?;

    let arguments = |first_block| Gathering {
        first_block,
        rounder: table.rounder.unwrap_or_default(),
        setting,
        strips: strips.ptr(),
        volume: slab.voxels.ptr(),
    };
    let ([width, height, _], units) = (scan.volume.size, slab.voxels.len() * views.len());
    let meetings = units as f64 * rays_a_voxel(scan);
    let level = |brick: [usize; 3]| width.div_ceil(brick[0]) * slab.slices.len().div_ceil(brick[2]);
    if table.rounder.is_none() {
        let work = Work {
            blocks: level(BRICK) * height.div_ceil(BRICK[1]),
            threads_per_block: THREADS,
            seconds: meetings * Work::handicap::<T>() / MEETINGS_A_SECOND,
            units,
        };
        return queue.launch(&gpu.kernel_in::<T>(&ADJOINT, "gather")?, work, arguments);
    }

    let mut body = Work {
        blocks: level(UPRIGHT_BRICK) * (height - 2 * SHELL).div_ceil(UPRIGHT_BRICK[1]),
        threads_per_block: THREADS,
        seconds: meetings / UPRIGHT_MEETINGS_A_SECOND,
        units,
    };
    let caps = Work {
        blocks: level(UPRIGHT_BRICK) * 2,
        seconds: body.seconds * UPRIGHT_BRICK[1] as f64 / height as f64,
        units: 0,
        ..body
    };
    for (axis, name) in [(0, "x"), (2, "z")] {
        if table.may_lead(views, axis) {
            for (part, work) in [("caps", caps), ("body", body)] {
                let kernel = gpu.kernel(&ADJOINT_UPRIGHT, format!("{part}_along_{name}"))?;
                queue.launch(&kernel, work, arguments)?;
            }
            body.units = 0;
        }
    }
    Ok(())
}
