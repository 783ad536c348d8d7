//! The launches of `kernels/ct/adjoint.cu` and `adjoint_upright.cu`.

use std::ops::Range;

use lumex_base::{Class, Real, Result};
use lumex_gpu::{Launch, Ptr, Span};
use lumex_kernels::ct::{ADJOINT, ADJOINT_UPRIGHT};

use super::setting::{Setting, Views};
use crate::batches::{Queue, Slab, Stored, Work, pieces};
use crate::scan::Scan;

const STRIP: usize = 16;
const SHELL: usize = 2;
/// The voxels of a block, in the general kernel and in the upright ones.
const BRICK: [usize; 3] = [16, 4, 32];
const UPRIGHT_BRICK: [usize; 3] = [16, 16, 16];
const THREADS: u32 = 128;
/// Of rays with voxels, counting those with no weight.
const UPRIGHT_MEETINGS_A_SECOND: f64 = 7e12;
const MEETINGS_A_SECOND: f64 = 1.5e12;
/// The rays that one thread looks at in about 20 ms on an H100.
const LONGEST_WALK: f64 = 1e5;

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
    columns: [i32; 2],
}

/// The values of one view, in strips.
pub fn striped_view(scan: &Scan) -> usize {
    scan.panel.size[0].next_multiple_of(STRIP) * scan.panel.size[1]
}

/// About how many columns and rows of a view lie in the shadow of so many voxels.
fn shadow(scan: &Scan, voxels: [f64; 2]) -> [f64; 2] {
    let view = scan.views[0];
    let magnification = if view.is_parallel() {
        1.0
    } else {
        view.sdd / view.sid
    };
    let [dx, dy, dz] = scan.volume.spacing;
    [0, 1].map(|i| {
        let pixels = magnification * voxels[i] * [dx.max(dz), dy][i] / scan.panel.spacing[i];
        (pixels + 1.0).min(scan.panel.size[i] as f64)
    })
}

/// The most views and columns for one launch. Cutting by blocks does not shorten a thread's own
/// walk, which is long if its voxels are large or beside the source.
fn portion<T: Real>(table: &Views<T>, views: &Range<usize>) -> [usize; 2] {
    let [columns, rows, _] = table.scan.panel.size;
    let [across, up] = match table.has_source_inside(views) {
        true => [columns as f64, rows as f64],
        false => shadow(table.scan, [4.0, 5.0]),
    };
    let share = LONGEST_WALK / (across * up * Work::handicap::<T>());
    match share >= 1.0 {
        true => [share as usize, columns],
        false => [1, ((share * across) as usize).max(1)],
    }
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

    let ([most_views, most_columns], all) = (portion(table, views), scan.panel.size[0]);
    for part in pieces(views.clone(), most_views) {
        let strips = strips.span((part.start - views.start) * striped_view(scan)..strips.len());
        for columns in pieces(0..all, most_columns) {
            gather(queue, table, (&part, &columns), strips, slab)?;
        }
    }
    Ok(())
}

fn gather<T: Real>(
    queue: &Queue,
    table: &Views<T>,
    (views, columns): (&Range<usize>, &Range<usize>),
    strips: Span<T>,
    slab: &Slab<T>,
) -> Result<()> {
    let (gpu, scan, setting) = (queue.gpu, table.scan, table.setting(views, &slab.slices));
    let centred = |column: usize| column as i32 - (scan.panel.size[0] / 2) as i32;
    let arguments = |first_block| Gathering {
        first_block,
        rounder: table.rounder.unwrap_or_default(),
        setting,
        strips: strips.ptr(),
        volume: slab.voxels.ptr(),
        columns: [columns.start, columns.end - 1].map(centred),
    };
    let ([width, height, _], updates) = (scan.volume.size, slab.voxels.len() * views.len());
    let units = updates * columns.len() / scan.panel.size[0];
    let meetings = units as f64 * shadow(scan, [2.0; 2]).iter().product::<f64>();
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
