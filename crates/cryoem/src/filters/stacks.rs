//! The filters that treat each image of a stack alike.

use lumex_base::{Array, Monitor, Real, Result, memory, pieces};
use rayon::prelude::*;

use super::background::Background;
use super::band::Band;
use super::grid::{Grid, Point};
use super::images::{self, Image};
use super::level::Level;
use super::noise::Whitening;
use super::shells::{self, Axes, Shell};
use crate::ctf::Optics;
use crate::fourier::Transform;

/// Bounds the partial sums, which are added in a fixed order.
const MOST_TASKS: usize = 64;

/// A checked stack, and what its images share.
pub struct Stack<'a, T> {
    images: Array<'a>,
    grid: Grid,
    transform: Transform<T>,
}

impl<'a, T: Real> Stack<'a, T> {
    pub fn new(name: &str, images: Array<'a>, pixel_size: f64) -> Result<Self> {
        images::check(name, images, 3)?;
        let grid = Image::page(images, 0).grid(pixel_size);
        let transform = Transform::new(&grid.size)?;
        Ok(Self {
            images,
            grid,
            transform,
        })
    }

    fn fill(
        &self,
        target: &mut [T],
        monitor: &Monitor,
        filter: impl Fn(Image, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        monitor.begin(self.images.length(2));
        let pages = target.par_chunks_mut(self.grid.size.iter().product());
        pages.enumerate().try_for_each(|(index, target)| {
            filter(Image::page(self.images, index), target)?;
            monitor.advance(1)
        })
    }

    /// Multiplies each spectrum by the sign of the CTF.
    pub fn flip_phases(&self, optics: &Optics, target: &mut [T], monitor: &Monitor) -> Result<()> {
        optics.doubt(monitor);
        let ctf = optics.ctf();
        self.fill(target, monitor, |image, target| {
            let mut level = Level::remove(image.pixels, target);
            let mut spectrum = self.transform.forward(target, monitor)?;
            (self.grid).multiply(&mut spectrum, |point| point.sign(&ctf), monitor)?;
            self.transform.inverse(&mut spectrum, target, monitor)?;
            level.mean *= ctf.sign(0.0, 0.0);
            level.restore(target);
            Ok(())
        })
    }

    /// Without a `resolution`, even the corners of the spectrum are kept.
    pub fn whiten(
        &self,
        whitening: &Whitening,
        resolution: Option<[f64; 2]>,
        target: &mut [T],
        monitor: &Monitor,
    ) -> Result<()> {
        let band = (resolution.map(|_| Band::new(resolution, &self.grid))).transpose()?;
        let gain = |point: Point| band.map_or(1.0, |band| band.gain(point.s));
        self.fill(target, monitor, |image, target| {
            let plans = (&self.grid, &self.transform);
            whitening
                .apply(image, plans, gain, target, monitor)
                .map(drop)
        })?;
        // One image's warning speaks for the others.
        (monitor.take_warnings().into_iter().take(1)).for_each(|warning| monitor.warn(warning));
        Ok(())
    }

    /// Rows of a shell's frequency and its mean power, from 0 to the Nyquist frequency.
    pub fn radial_power(&self, monitor: &Monitor) -> Result<Vec<[f64; 2]>> {
        let count = self.images.length(2);
        monitor.begin(count);
        let tasks: Vec<_> = pieces(0..count, count.div_ceil(MOST_TASKS)).collect();
        let parts = tasks.into_par_iter().map(|indices| {
            let mut sums = Vec::new();
            for index in indices {
                shells::accumulate(&mut sums, &self.shells_of(index, monitor)?);
                monitor.advance(1)?;
            }
            Ok(sums)
        });
        let mut total = Vec::new();
        for part in parts.collect::<Result<Vec<_>>>()? {
            shells::accumulate(&mut total, &part);
        }
        total[0].power = 0.0;
        total.truncate(self.grid.size[0].max(self.grid.size[1]) / 2 + 1);
        let step = shells::step(&self.grid);
        let row =
            |(index, shell): (usize, &Shell)| [index as f64 * step, shell.power / shell.count];
        Ok(total.iter().enumerate().map(row).collect())
    }

    fn shells_of(&self, index: usize, monitor: &Monitor) -> Result<Vec<Shell>> {
        let image = Image::page(self.images, index);
        let background = Background::of(image, None, f64::INFINITY, monitor)?;
        let mut standard = memory::zeroed(image.area())?;
        background.standardise(image, &mut standard);
        let spectrum = self.transform.forward(&standard, monitor)?;
        let mut shells = shells::measure(&self.grid, &spectrum, Axes::Counted);
        (shells.iter_mut()).for_each(|shell| shell.power *= background.deviation.powi(2));
        Ok(shells)
    }
}
