//! The makers on the CPU and on each GPU, against sums over the voxels and the frequencies.

use std::f64::consts::{PI, TAU};

use lumex_base::{Elements, Error, Monitor, Real};
use lumex_gpu::{inventory, run_on_gpu};
use num_complex::Complex64;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Filter, Model, Pose, Recipe, SoftMask, cpu, gpu};
use crate::rotation;

fn noise(index: usize) -> f64 {
    ((index as f64 + 0.3).powi(2) * 0.754_877_666).fract() - 0.4
}

/// The filter is even, astigmatic, and zero beyond `limit` periods.
fn recipe(model: Model, box_size: usize, limit: f64, flattens: bool) -> Recipe {
    let columns = box_size / 2 + 1;
    let table = |entry: &dyn Fn(f64, f64) -> f64| {
        let ky = |row: usize| crate::fourier::frequency(row, box_size);
        let places = 0..columns * box_size;
        (places.map(|place| entry((place % columns) as f64, ky(place / columns)))).collect()
    };
    Recipe {
        model,
        box_size,
        pixel_size: 1.5,
        filter: Filter {
            gain: table(&|x, y| (limit - x.hypot(y)).clamp(0.0, 3.0) * (2.0 + (x * y).sin())),
            turns: table(&|x, y| 0.1 + 0.07 * x * x + 0.05 * x * y + 0.09 * y * y),
            turns_per_angstrom: table(&|x, y| 1e-4 * (x * x + y * y)),
            flattens,
        },
        mask: None,
    }
}

fn poses(count: usize, views: Option<usize>) -> Vec<Pose> {
    let pose = |index: usize| {
        let angle = |part| 360.0 * noise(3 * index + part);
        Pose {
            view: index / 2 * 7 % views.unwrap_or(1),
            euler: views.map_or([0, 1, 2].map(angle), |_| [0.0, 0.0, angle(2)]),
            defocus_offset: 200.0 * (index % 3) as f64 - 200.0,
        }
    };
    (0..count).map(pose).collect()
}

/// The interpolated spectrum at a frequency, in periods a voxel, of a model padded to `padded`.
fn direct_sample(model: &Model, view: usize, frequency: [f64; 3], padded: f64) -> Complex64 {
    let size = model.size;
    let voxels = size.pow(if model.views.is_some() { 2 } else { 3 });
    let term = |(index, value): (usize, &f64)| {
        let z = model.views.map_or(index / size / size, |_| size / 2);
        let offset = [index % size, index / size % size, z].map(|i| i as f64 - (size / 2) as f64);
        let angle = (PI * offset[0].hypot(offset[1]).hypot(offset[2]) / padded).max(1e-20);
        let wave = |axis: usize| {
            let position = frequency[axis] * padded;
            let part = position - position.floor();
            let at = |node: f64| Complex64::cis(-TAU * node * offset[axis] / padded);
            at(position.floor()) * (1.0 - part) + at(position.floor() + 1.0) * part
        };
        wave(0) * wave(1) * wave(2) * value * (angle / angle.sin()).powi(2)
    };
    let values = &model.values.values()[view * voxels..][..voxels];
    values.iter().enumerate().map(term).sum()
}

fn direct_template(recipe: &Recipe, pose: &Pose) -> Vec<f64> {
    let (model, filter, size) = (&recipe.model, &recipe.filter, recipe.box_size);
    let voxels = size as f64 * recipe.pixel_size / model.pixel_size;
    let padded = 2.0 * voxels.round().max(model.size.max(4) as f64);
    let (half, [across, down, _]) = (recipe.width() as i32 / 2, rotation::matrix(pose.euler));
    let line = || (-half..=half).map(f64::from);
    let square = || line().flat_map(|y| line().map(move |x| (x, y)));
    let slice: Vec<_> = (square())
        .filter(|(x, y)| x.hypot(*y) <= voxels.min(size as f64) / 2.0 + 1e-9)
        .map(|(x, y)| {
            let frequency = [0, 1, 2].map(|axis| (x * across[axis] + y * down[axis]) / voxels);
            (x, y, direct_sample(model, pose.view, frequency, padded))
        })
        .collect();
    let mut image = vec![0.0; recipe.width().pow(2)];
    for &(kx, ky, mut value) in &slice {
        if filter.flattens {
            let shell = (slice.iter()).filter(|k| k.0.hypot(k.1).round() == kx.hypot(ky).round());
            let power: f64 = shell.clone().map(|k| k.2.norm_sqr()).sum();
            value /= (power / shell.count() as f64).sqrt();
        }
        let row = if kx < 0.0 { -ky } else { ky }.rem_euclid(size as f64) as usize;
        let entry = row * (size / 2 + 1) + kx.abs() as usize;
        let turns = filter.turns[entry] + pose.defocus_offset * filter.turns_per_angstrom[entry];
        value *= filter.gain[entry] * (TAU * turns).sin();
        for (pixel, (x, y)) in image.iter_mut().zip(square()) {
            *pixel += (value * Complex64::cis(TAU * (kx * x + ky * y) / size as f64)).re;
        }
    }
    let border =
        (image.iter().zip(square())).filter(|p| p.1.0.abs().max(p.1.1.abs()) == half.into());
    let level = border.map(|pixel| pixel.0).sum::<f64>() / f64::from(8 * half);
    let weight = |(x, y): (f64, f64)| {
        recipe.mask.map_or(1.0, |mask| {
            let beyond = (x.hypot(y) * recipe.pixel_size - mask.diameter / 2.0) / mask.edge;
            (PI / 2.0 * beyond.clamp(0.0, 1.0)).cos().powi(2)
        })
    };
    let weights: Vec<_> = square().map(weight).collect();
    (image.iter_mut().zip(&weights)).for_each(|(pixel, weight)| *pixel = (*pixel - level) * weight);
    if filter.flattens && recipe.mask.is_some() {
        let mean = image.iter().sum::<f64>() / weights.iter().sum::<f64>();
        (image.iter_mut().zip(&weights)).for_each(|(pixel, weight)| *pixel -= mean * weight);
    }
    let norm = image.iter().map(|pixel| pixel * pixel).sum::<f64>().sqrt();
    image.iter().map(|pixel| pixel / norm).collect()
}

/// The templates of each back end, made in calls of so many poses.
fn made<T: Real>(recipe: &Recipe, poses: &[Pose], call: usize, budget: usize) -> Vec<Vec<T>> {
    let (area, monitor) = (recipe.width().pow(2), &Monitor::default());
    let mut all = vec![vec![T::nan(); poses.len() * area]; 1 + inventory().gpus];
    for (number, templates) in all.iter_mut().enumerate() {
        let mut calls = poses.chunks(call).zip(templates.chunks_mut(call * area));
        if number == 0 {
            let mut maker = cpu::Maker::new(recipe, monitor).unwrap();
            calls.for_each(|(poses, templates)| maker.make(poses, templates, monitor).unwrap());
            continue;
        }
        let outcome = run_on_gpu(number, monitor, |gpu| {
            let mut maker = gpu::Maker::new(gpu, recipe, budget, monitor)?;
            calls.try_for_each(|(poses, templates)| {
                let buffer = gpu.allocate(templates.len())?;
                maker.make(poses, buffer.all(), monitor)?;
                gpu.download(buffer.all(), templates)
            })
        });
        outcome.unwrap();
    }
    all
}

fn assert_near<T: Real>(all: &[Vec<T>], expected: &[f64], tolerance: f64) {
    for (found, expected) in all.iter().flat_map(|found| found.iter().zip(expected)) {
        let found = found.to_double();
        assert!((found - expected).abs() <= tolerance, "{found} {expected}");
    }
}

fn model(values: &[f64], size: usize, views: Option<usize>, pixel_size: f64) -> Model<'_> {
    Model {
        values: Elements::new(&values[..size * size * views.unwrap_or(size)]),
        size,
        views,
        pixel_size,
    }
}

fn values() -> Vec<f64> {
    (0..4000).map(noise).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn templates_equal_direct_sums(
        (size, box_size, views) in (2..9_usize, 5..15_usize, prop::option::of(1..4_usize)),
        pixel_size in prop_oneof![Just(1.5), 0.6..3.0],
        (limit, flattens, diameter) in (1.6..9.0, any::<bool>(), prop::option::of(4.0..20.0)),
    ) {
        let (values, poses) = (values(), poses(4, views));
        let mut recipe = recipe(model(&values, size, views, pixel_size), box_size, limit, flattens);
        recipe.mask = diameter.map(|diameter| SoftMask { diameter, edge: 4.0 });
        let expected: Vec<_> = poses.iter().flat_map(|pose| direct_template(&recipe, pose)).collect();
        assert_near(&made::<f64>(&recipe, &poses, 4, usize::MAX), &expected, 1e-12);
        assert_near(&made::<f32>(&recipe, &poses, 4, usize::MAX), &expected, 1e-5);
    }
}

#[test]
fn bits_do_not_depend_on_the_call() {
    let values = values();
    for views in [None, Some(45)] {
        let (recipe, poses) = (
            recipe(model(&values, 8, views, 1.5), 10, 9.0, true),
            poses(100, views),
        );
        let in_calls_of = |call| made::<f32>(&recipe, &poses, call, usize::MAX);
        assert_eq!(in_calls_of(100), in_calls_of(7));
    }
}

#[test]
fn any_budget_will_do() {
    let values = values();
    for views in [None, Some(9)] {
        let (recipe, poses) = (
            recipe(model(&values, 6, views, 1.5), 8, 9.0, false),
            poses(11, views),
        );
        let expected = made::<f64>(&recipe, &poses, 11, usize::MAX).remove(0);
        for budget in [0, 20_000, 70_000] {
            assert_near(&made::<f64>(&recipe, &poses, 11, budget), &expected, 1e-13);
        }
    }
}

#[test]
fn nothing_left_gives_zeros() {
    let mut values = values();
    let closed = recipe(model(&values, 6, None, 1.5), 8, 0.0, true);
    assert_near(
        &made::<f32>(&closed, &poses(2, None), 2, usize::MAX),
        &[0.0; 98],
        0.0,
    );
    values[..36].fill(0.0);
    let blank = recipe(model(&values, 6, Some(2), 1.5), 8, 9.0, true);
    assert_near(
        &made::<f32>(&blank, &poses(2, Some(2)), 2, usize::MAX),
        &[0.0; 98],
        0.0,
    );
}

#[test]
fn only_the_filters_band_is_kept() {
    let (values, monitor) = (values(), Monitor::default());
    let reach = |limit, pixel_size| {
        let recipe = recipe(model(&values, 12, None, pixel_size), 40, limit, false);
        recipe.sampling(&monitor).unwrap().reach
    };
    assert_eq!(
        [reach(99.0, 1.5), reach(5.01, 1.5), reach(99.0, 3.0)],
        [41, 11, 21]
    );
}

#[test]
fn building_can_be_interrupted() {
    let (values, monitor) = (values(), Monitor::default());
    let recipe = recipe(model(&values, 6, None, 1.5), 8, 9.0, false);
    monitor.cancel();
    let maker = cpu::Maker::<f32>::new(&recipe, &monitor);
    assert_eq!(maker.err(), Some(Error::Interrupted));
}
