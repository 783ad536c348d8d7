//! Scoring probes on the CPU.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};

use lumex_base::{MOST_LANES, Monitor, Real, Result, memory};
use lumex_lanes::lanes;
use rayon::prelude::*;

use super::scene::{Patch, Probe, Scene, Score};
use crate::templates::cpu::Maker;
use crate::templates::{Pose, Recipe};

/// The templates of a batch that each thread gets, within these bounds on their size and number.
const THREAD_BYTES: usize = 4 << 20;
const THREAD_TEMPLATES: [usize; 2] = [2, 64];

pub struct Scorer<'a, T: Real> {
    scene: &'a Scene<T>,
    maker: Maker<'a, T>,
    templates: Vec<T>,
}

impl<'a, T: Real> Scorer<'a, T> {
    pub fn new(
        scene: &'a Scene<T>,
        recipe: &'a Recipe,
        trials: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let [least, most] = THREAD_TEMPLATES;
        let each = (THREAD_BYTES / (scene.area() * size_of::<T>())).clamp(least, most);
        let capacity = trials.min(each * rayon::current_num_threads());
        Ok(Self {
            scene,
            maker: Maker::new(recipe, monitor)?,
            templates: memory::zeroed(capacity * scene.area())?,
        })
    }
}

impl<T: Real> Score for Scorer<'_, T> {
    fn capacity(&self) -> usize {
        self.templates.len() / self.scene.area()
    }

    fn score(
        &mut self,
        poses: &[Pose],
        probes: &[Probe],
        monitor: &Monitor,
    ) -> Result<Vec<Patch<f64>>> {
        let (scene, area) = (self.scene, self.scene.area());
        let templates = &mut self.templates[..poses.len() * area];
        self.maker.make(poses, templates, monitor)?;
        let patches = probes.par_iter().map(|probe| {
            monitor.check()?;
            let template = &templates[probe.template as usize * area..][..area];
            Ok(dispatch!(Level::new(), simd => patch(simd, scene, template, probe.centre)))
        });
        patches.collect()
    }
}

#[inline(always)]
fn patch<T: Real, S: Simd>(
    simd: S,
    scene: &Scene<T>,
    template: &[T],
    centre: [u32; 2],
) -> Patch<f64> {
    let (n, pitch) = (lanes::<T, S>(), scene.pitch);
    let mut sums = [[T::Vector::<S>::splat(simd, T::zero()); 3]; 3];
    let mut last = [T::zero(); MOST_LANES];
    for (y, row) in template.chunks_exact(scene.width).enumerate() {
        let under = &scene.pixels[(centre[1] as usize + y) * pitch + centre[0] as usize..];
        let whole = row.chunks_exact(n);
        let rest = whole.remainder();
        last[..rest.len()].copy_from_slice(rest);
        for (k, weights) in whole.enumerate() {
            accumulate::<T, S>(simd, &mut sums, weights, &under[k * n..], pitch);
        }
        let under = &under[row.len() - rest.len()..];
        accumulate::<T, S>(simd, &mut sums, &last[..n], under, pitch);
    }
    sums.map(|row| row.map(|sum| sum.as_slice().iter().map(|lane| lane.to_double()).sum()))
}

#[inline(always)]
fn accumulate<T: Real, S: Simd>(
    simd: S,
    sums: &mut Patch<T::Vector<S>>,
    weights: &[T],
    under: &[T],
    pitch: usize,
) {
    let n = lanes::<T, S>();
    let weights = T::Vector::<S>::from_slice(simd, weights);
    for (dy, sums) in sums.iter_mut().enumerate() {
        let pixels = &under[dy * pitch..][..n + 2];
        for (dx, sum) in sums.iter_mut().enumerate() {
            *sum = weights.mul_add(T::Vector::<S>::from_slice(simd, &pixels[dx..][..n]), *sum);
        }
    }
}
