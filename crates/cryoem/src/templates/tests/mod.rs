//! The makers on the CPU and on each GPU.

mod direct;

use lumex_base::{Elements, Error, Monitor, Real};
use lumex_gpu::{inventory, run_on_gpu};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::direct::direct_template;
use super::{Filter, Model, Pose, Recipe, SoftMask, cpu, gpu};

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
fn a_lack_of_memory_names_the_box() {
    let error = cpu::naming_box(Error::OutOfMemory { bytes: 64 << 30 }, 1024);
    let message = error.to_string();
    assert_eq!(error.reason(), "outOfMemory");
    assert!(message.contains("65536 MiB") && message.contains("Box, here 1024"));
}

#[test]
fn building_can_be_interrupted() {
    let (values, monitor) = (values(), Monitor::default());
    let recipe = recipe(model(&values, 6, None, 1.5), 8, 9.0, false);
    monitor.cancel();
    let maker = cpu::Maker::<f32>::new(&recipe, &monitor);
    assert_eq!(maker.err(), Some(Error::Interrupted));
}

#[test]
fn large_boxes_agree_between_precisions_and_back_ends() {
    let values = values();
    let mut recipe = recipe(model(&values, 60, Some(1), 1.5), 530, 300.0, true);
    recipe.mask = Some(SoftMask {
        diameter: 90.0,
        edge: 18.0,
    });
    let poses = &poses(2, Some(1))[1..];
    let expected = made::<f64>(&recipe, poses, 2, usize::MAX).remove(0);
    assert_near(&made::<f32>(&recipe, poses, 2, usize::MAX), &expected, 1e-6);
}
