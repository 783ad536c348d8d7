//! A template by sums over the voxels and the frequencies.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;

use crate::rotation;
use crate::templates::shaping::FLOOR;
use crate::templates::{Pose, Recipe};

/// Each voxel's place from the centre, and its value as it is transformed.
fn density(recipe: &Recipe, view: usize, padded: f64) -> Vec<([f64; 3], f64)> {
    let (model, size) = (&recipe.model, recipe.model.size);
    let voxels = size.pow(if model.views.is_some() { 2 } else { 3 });
    let values: &[f64] = &model.values.values()[view * voxels..][..voxels];
    let axes = if model.views.is_some() { 2 } else { 3 };
    let place = |index: usize| {
        let z = model.views.map_or(index / size / size, |_| size / 2);
        [index % size, index / size % size, z]
    };
    let is_outer = |&index: &usize| place(index)[..axes].iter().any(|i| i % (size - 1) == 0);
    let mut faces: Vec<_> = (0..voxels).filter(is_outer).map(|i| values[i]).collect();
    faces.sort_by(f64::total_cmp);
    let level = (faces[(faces.len() - 1) / 2] + faces[faces.len() / 2]) / 2.0;
    let pixel = recipe.pixel_size / model.pixel_size;
    let limit = recipe.box_size as f64 * pixel / 2.0;
    let voxel = |(index, value): (usize, &f64)| {
        let offset = place(index).map(|i| i as f64 - (size / 2) as f64);
        let radius = offset[0].hypot(offset[1]).hypot(offset[2]);
        let inside = match 2.0 * limit + pixel < size as f64 {
            true => ((limit - radius) / (3.0 * pixel.max(1.0)).min(limit / 4.0)).clamp(0.0, 1.0),
            false => 1.0,
        };
        let angle = (PI * radius / padded).max(1e-20);
        let factor = (PI / 2.0 * inside).sin() * angle / angle.sin();
        (offset, (value - level) * factor.powi(2))
    };
    values.iter().enumerate().map(voxel).collect()
}

/// The interpolated spectrum at a frequency, in periods a voxel, of a model padded to `padded`.
fn direct_sample(voxels: &[([f64; 3], f64)], frequency: [f64; 3], padded: f64) -> Complex64 {
    let term = |(offset, value): &([f64; 3], f64)| {
        let wave = |axis: usize| {
            let position = frequency[axis] * padded;
            let part = position - position.floor();
            let at = |node: f64| Complex64::cis(-TAU * node * offset[axis] / padded);
            at(position.floor()) * (1.0 - part) + at(position.floor() + 1.0) * part
        };
        wave(0) * wave(1) * wave(2) * value
    };
    voxels.iter().map(term).sum()
}

pub fn direct_template(recipe: &Recipe, pose: &Pose) -> Vec<f64> {
    let (model, filter, size) = (&recipe.model, &recipe.filter, recipe.box_size);
    let voxels = size as f64 * recipe.pixel_size / model.pixel_size;
    let padded = 2.0 * voxels.round().max(model.size.max(4) as f64);
    let (half, [across, down, _]) = (recipe.width() as i32 / 2, rotation::matrix(pose.euler));
    let views = (0..model.views.unwrap_or(1)).map(|view| density(recipe, view, padded));
    let views: Vec<_> = views.collect();
    let energy: f64 = views.iter().flatten().map(|voxel| voxel.1.powi(2)).sum();
    let floor = FLOOR * energy / views.len() as f64;
    let line = || (-half..=half).map(f64::from);
    let square = || line().flat_map(|y| line().map(move |x| (x, y)));
    let slice: Vec<_> = (square())
        .filter(|(x, y)| x.hypot(*y) <= voxels.min(size as f64) / 2.0 + 1e-9)
        .map(|(x, y)| {
            let frequency = [0, 1, 2].map(|axis| (x * across[axis] + y * down[axis]) / voxels);
            (x, y, direct_sample(&views[pose.view], frequency, padded))
        })
        .collect();
    let mut image = vec![0.0; recipe.width().pow(2)];
    for &(kx, ky, mut value) in &slice {
        if filter.flattens {
            let shell = (slice.iter()).filter(|k| k.0.hypot(k.1).round() == kx.hypot(ky).round());
            let power: f64 = shell.clone().map(|k| k.2.norm_sqr()).sum();
            let power = power / shell.count() as f64;
            value *= power.powf(1.5) / (power * power + floor * floor);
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
