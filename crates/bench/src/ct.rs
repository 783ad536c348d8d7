//! The projectors, on the scans of `bench/ctWorkloads.m`.

use lumex_base::{Monitor, Result};
use lumex_ct::geometry::View;
use lumex_ct::grid::Grid;
use lumex_ct::joseph::gpu::Resident;
use lumex_ct::scan::Scan;
use lumex_ct::voxel::gpu::Smearer;
use lumex_gpu::{Buffer, Gpu};

use crate::timing::{Bench, noise};

pub fn run(bench: &Bench) -> Result<()> {
    let upright = View {
        sid: 1000.0,
        sdd: 1500.0,
        ..View::default()
    };
    let tilted = View {
        out_of_plane: 3.0,
        in_plane: 2.0,
        ..upright
    };
    let displaced = View {
        sdd: 1536.0,
        projection_offset: [-116.0, 0.0],
        ..upright
    };
    let (panel, volume) = (grid([1024, 1024, 1], 0.4), grid([512; 3], 0.5));
    let half_fan = circle(
        displaced,
        691,
        grid([512, 512, 1], 0.8),
        grid([512, 256, 512], 0.8),
    );
    projectors(bench, "main", &circle(upright, 512, panel, volume))?;
    projectors(bench, "tilted", &circle(tilted, 512, panel, volume))?;
    projectors(bench, "halffan", &half_fan)?;
    projectors(
        bench,
        "1024^3",
        &circle(upright, 512, panel, grid([1024; 3], 0.25)),
    )
}

fn grid(size: [usize; 3], spacing: f64) -> Grid {
    Grid::centred(size, [spacing; 3])
}

fn circle(first: View, views: usize, panel: Grid, volume: Grid) -> Scan {
    let view = |index: usize| View {
        gantry: 360.0 * index as f64 / views as f64,
        ..first
    };
    Scan::new((0..views).map(view).collect(), panel, volume)
}

/// A piece of noise, over and over.
fn noisy(gpu: &Gpu, length: usize) -> Result<Buffer<f32>> {
    const PIECE: usize = 1_000_003;
    let centred = |byte| f32::from(byte) / 128.0 - 1.0;
    let piece = gpu.buffer_from(&noise(PIECE).into_iter().map(centred).collect::<Vec<_>>())?;
    let all = gpu.allocate(length)?;
    for start in (0..length).step_by(PIECE) {
        let count = PIECE.min(length - start);
        gpu.copy(piece.span(0..count), all.span(start..start + count))?;
    }
    Ok(all)
}

fn projectors(bench: &Bench, name: &str, scan: &Scan) -> Result<()> {
    let operations = ["project", "backproject adjoint", "backproject voxel"];
    let names = operations.map(|operation| format!("cbct {name} default {operation}"));
    if !names.iter().any(|name| bench.wants(name)) {
        return Ok(());
    }
    let (gpu, monitor, views) = (bench.gpu, &Monitor::default(), || 0..scan.views.len());
    let (volume, projections) = (
        noisy(gpu, scan.volume.count())?,
        noisy(gpu, scan.panel.count())?,
    );
    let (volume, projections) = (volume.all(), projections.all());
    let (pair, smearer) = (Resident::new(gpu, scan)?, Smearer::new(gpu, scan, false)?);
    let works: [&dyn Fn() -> Result<()>; 3] = [
        &|| pair.project(views(), volume, projections, monitor),
        &|| pair.backproject(views(), projections, volume, monitor),
        &|| {
            (gpu.clear(volume))
                .and_then(|()| smearer.add_resident(gpu, projections, volume, monitor))
        },
    ];
    let mut wanted = names
        .iter()
        .zip(works)
        .filter(|(name, _)| bench.wants(name));
    wanted.try_for_each(|(name, work)| bench.resident(name, work))
}
