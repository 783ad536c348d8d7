//! Counting, phasors and fits, on the data of `bench/flimWorkloads.m`.

use lumex_base::{Class, Real, Result};
use lumex_flim::align::Alignment;
use lumex_flim::bands::DeviceCube;
use lumex_flim::binning::{Mode, Window};
use lumex_flim::count::{self, Counts, Polarity, Scan, Tally, Thresholds};
use lumex_flim::decays::Timing;
use lumex_flim::fit::gpu::{Scratch, Tables};
use lumex_flim::fit::model::Source;
use lumex_flim::fit::problem::{Problem, Unknowns};
use lumex_flim::images::{self, Imaging};
use lumex_flim::moments;
use lumex_flim::onset::Method;
use lumex_flim::phasor::{self, Reference};
use lumex_gpu::{Backend, Buffer};
use rand::{Rng, SeedableRng};
use rand_distr::Poisson;
use rand_pcg::Pcg64;

use crate::timing::Bench;

const PIXELS: usize = 512 * 512;
const BINS: usize = 256;
const TIMING: Timing = Timing {
    bin_width: 12.5 / BINS as f64,
    frequency: 80.0,
};

pub fn run(bench: &Bench) -> Result<()> {
    waveform(bench, "waveform 128x512x25000 int16", 200)?;
    waveform(bench, "waveform 128x512x25000 int16 bright", 28)?;
    phasors(bench, "phasor 512^2x256 uint16")?;
    fit::<f32>(bench, "fit 512^2x256 two components with IRF")?;
    fit::<f64>(bench, "fit 512^2x256 double two components with IRF")
}

/// Noise, with a pulse in one sample of every `spacing` on average.
fn waveform(bench: &Bench, workload: &str, spacing: u32) -> Result<()> {
    if !bench.wants(workload) {
        return Ok(());
    }
    let (gpu, timing) = (
        bench.gpu,
        Timing {
            bin_width: 0.2,
            ..TIMING
        },
    );
    let scan = Scan::new([25_000, 512, 128], Some(125), timing)?;
    let mut random = Pcg64::seed_from_u64(0);
    let sample = |_| match random.random_ratio(1, spacing) {
        true => 1000,
        false => random.random_range(-200..200_i16) as u16,
    };
    let line: Vec<_> = (0..scan.line_length()).map(sample).collect();
    let samples = gpu.allocate(scan.frame_length())?;
    for start in (0..scan.frame_length()).step_by(line.len()) {
        gpu.upload(&line, samples.span(start..start + line.len()))?;
    }
    let thresholds = vec![350.0, 2150.0, 4180.0, 5850.0, 7150.0];
    let rule = Thresholds::new(thresholds, Polarity::Positive)?.discriminator(Class::Int16)?;
    let count = || {
        let tally = Tally::new(Backend::Gpu(gpu), scan, scan.shape.rows)?;
        if let Counts::Device(counts) = &tally.counts {
            count::gpu::add_resident(gpu, scan, &rule, samples.all(), 0, [None; 2], counts)?;
        }
        Ok(tally)
    };
    bench.resident(workload, || count().map(drop))?;

    let plan = Imaging {
        scan,
        alignment: Alignment::Find(Method::Edge),
        window: Window::new("Bin", 3, Mode::Sliding)?,
        least_photons: 0.0,
        calibration: 1.0.into(),
    };
    let sums = images::gpu::Sums::<f32>::new(gpu, &plan)?;
    bench.resident(&format!("{workload} to images"), || {
        sums.add(0, &count()?, &mut vec![0.0; scan.shape.rows])?;
        sums.finish()
    })
}

/// A Gaussian of 0.2 ns at half height, at 1 ns.
fn source() -> Result<Source> {
    let height =
        |bin: usize| (-0.5 * (((bin as f64 + 0.5) * TIMING.bin_width - 1.0) / 0.085).powi(2)).exp();
    let irf = Reference {
        decay: (0..BINS).map(height).collect(),
        lifetime: 0.0,
    };
    Source::new("IRF", &irf, TIMING, 0..BINS)
}

/// 5,000 photons at 0.4 ns and as many at 2.5 ns in each pixel.
fn decays(bench: &Bench) -> Result<(Buffer<u16>, DeviceCube)> {
    let component = |tau: f64| [tau / TIMING.bin_width, 5000.0 * TIMING.bin_width / tau];
    let curve = source()?
        .delayed(0.0)?
        .curve(0.0, &[0.4, 2.5].map(component));
    let mut random = Pcg64::seed_from_u64(0);
    let mut counts = Vec::new();
    for mean in curve {
        let law = Poisson::new(mean).expect("the curve is positive");
        counts.extend((0..PIXELS).map(|_| random.sample(law) as u16));
    }
    let counts = bench.gpu.buffer_from(&counts)?;
    let cube = DeviceCube {
        counts: counts.all().bytes().ptr(),
        pixels: PIXELS,
        bins: BINS as u32,
        class: Class::Uint16,
    };
    Ok((counts, cube))
}

fn phasors(bench: &Bench, workload: &str) -> Result<()> {
    if !bench.wants(workload) {
        return Ok(());
    }
    let (gpu, (_counts, cube)) = (bench.gpu, decays(bench)?);
    let plan = phasor::plan(TIMING, BINS, &[1.0], None, 0.0, 0.0)?;
    let weights = gpu.buffer_from(&plan.weights_as::<f32>()?)?;
    let planes = [
        gpu.allocate(PIXELS)?,
        gpu.allocate(PIXELS)?,
        gpu.allocate(PIXELS)?,
    ];
    bench.resident(workload, || {
        moments::gpu::run_resident(gpu, &plan, cube, &weights, &planes)
    })
}

fn fit<T: Real>(bench: &Bench, workload: &str) -> Result<()> {
    if !bench.wants(workload) {
        return Ok(());
    }
    let (model, (_counts, cube)) = (source()?.delayed(0.0)?, decays(bench)?);
    let unknowns = Unknowns::new(&[f64::NAN; 2], TIMING.bin_width, f64::NAN, 10.0)?;
    let problem = Problem::new(&model, unknowns)?;
    let tables = Tables::<T>::new(bench.gpu, &problem)?;
    let scratch = Scratch::new(bench.gpu, &problem, PIXELS)?;
    bench.resident(workload, || {
        let launch = |first| tables.launch(cube, first..first + scratch.length, false, &scratch);
        (0..PIXELS).step_by(scratch.length).try_for_each(launch)
    })
}
