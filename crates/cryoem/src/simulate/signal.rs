//! The image of one particle, as strong as its score asks.

use std::f64::consts::TAU;

use lumex_base::{Error, Monitor, Real, Result, memory};
use num_complex::Complex;

use super::Scene;
use crate::filters::grid::{Grid, Point};
use crate::fourier::Transform;
use crate::peaks::Particle;

/// The most pixels by which the CTF may spread a particle beyond its box.
const MOST_SPREAD: f64 = 1024.0;

/// A square whose centre is the index `side / 2`.
struct Square {
    side: usize,
    pixels: Vec<f64>,
}

impl Square {
    /// Cropped, or padded with zeros, about its centre.
    fn resized(&self, side: usize) -> Result<Self> {
        let (common, mut pixels) = (side.min(self.side), memory::zeroed(side * side)?);
        for line in 0..common {
            let start = |side: usize| (side / 2 - common / 2) * (side + 1) + line * side;
            pixels[start(side)..][..common]
                .copy_from_slice(&self.pixels[start(self.side)..][..common]);
        }
        Ok(Self { side, pixels })
    }

    fn border_mean(&self) -> f64 {
        let (side, last) = (self.side, self.side - 1);
        let edges = |i| [i, i * side + last, last * side + i + 1, (i + 1) * side];
        let border = (0..last).flat_map(edges).map(|index| self.pixels[index]);
        border.sum::<f64>() / (4 * last) as f64
    }
}

/// Filters squares periodically, once they are padded to its side.
struct Canvas {
    grid: Grid,
    transform: Transform<f64>,
}

impl Canvas {
    fn new(side: usize, pixel_size: f64) -> Result<Self> {
        let size = [side; 2];
        Ok(Self {
            grid: Grid { size, pixel_size },
            transform: Transform::new(&size)?,
        })
    }

    fn filtered(
        &self,
        square: &Square,
        gain: impl Fn(Point) -> Complex<f64> + Sync,
        monitor: &Monitor,
    ) -> Result<Square> {
        let mut padded = square.resized(self.grid.size[0])?;
        let mut spectrum = self.transform.forward(&padded.pixels, monitor)?;
        let area = self.grid.area();
        (self.grid).for_each(
            &mut spectrum,
            |value, point| *value *= gain(point) / area,
            monitor,
        )?;
        (self.transform).inverse(&mut spectrum, &mut padded.pixels, monitor)?;
        Ok(padded)
    }
}

pub struct Painter<'a> {
    scene: &'a Scene<'a>,
    /// The search's box, round which the CTF wraps a template, and one with room for its spread.
    tight: Canvas,
    roomy: Canvas,
}

impl<'a> Painter<'a> {
    pub fn new(scene: &'a Scene, particles: &[Particle]) -> Result<Self> {
        let optics = &scene.optics;
        // A frequency s lands λ·d·s away, less Cs·λ³·s³; neither term alone may wrap round.
        let angle = optics.wavelength() / (2.0 * optics.pixel_size);
        let defoci = (particles.iter()).flat_map(|p| optics.defocused(p.defocus_offset).defocus);
        let farthest = defoci.map(f64::abs).fold(0.0, f64::max);
        let spread = (farthest * angle + 1e7 * optics.cs.abs() * angle.powi(3)) / optics.pixel_size;
        let side = scene.box_size + 2 * (spread.min(MOST_SPREAD) as usize + 2);
        Ok(Self {
            scene,
            tight: Canvas::new(scene.box_size, optics.pixel_size)?,
            roomy: Canvas::new(side.next_multiple_of(32), optics.pixel_size)?,
        })
    }

    /// What the default search scores for a projection, once `transfer` has imaged it.
    fn response(
        &self,
        projection: &Square,
        transfer: impl Fn(Point) -> f64 + Sync,
        monitor: &Monitor,
    ) -> Result<f64> {
        let whitened = |point: Point| match self.scene.noise_amplitude(point.s) {
            0.0 => Complex::ZERO,
            amplitude => Complex::from(transfer(point) / amplitude),
        };
        let [template, image] = [&self.tight, &self.roomy].map(|canvas| {
            (canvas.filtered(projection, whitened, monitor)?).resized(projection.side)
        });
        let (template, image) = (template?, image?);
        let level = template.border_mean();
        let weights = || template.pixels.iter().map(|pixel| pixel - level);
        let product: f64 = weights().zip(image.pixels).map(|(a, b)| a * b).sum();
        Ok(product / weights().map(|weight| weight * weight).sum::<f64>().sqrt())
    }

    /// Adds a particle, whose square `projection` has no CTF yet, to the micrograph.
    pub fn paint<T: Real>(
        &self,
        (particle, score): (&Particle, f64),
        projection: &[T],
        micrograph: &mut [T],
        monitor: &Monitor,
    ) -> Result<()> {
        let Scene { optics, size, .. } = self.scene;
        let projection = Square {
            side: projection.len().isqrt(),
            pixels: projection.iter().map(|pixel| pixel.to_double()).collect(),
        };
        let ctf = optics.defocused(particle.defocus_offset).ctf();
        let transfer = |point: Point| self.scene.contrast * (TAU * point.turns(&ctf)).sin();
        let strength = score / self.response(&projection, transfer, monitor)?;
        if !(strength.is_finite() && strength >= 0.0) {
            return Err(Error::bad_value(
                "map must leave a signal within its box, but with these optics it leaves none; \
                 check that it is not uniform, and the pixel sizes and defocus",
            ));
        }
        let centre = particle.position.map(|at| (at + 0.5).floor());
        let [dx, dy] = [0, 1].map(|k| (particle.position[k] - centre[k]) * optics.pixel_size);
        let moved = |point: Point| {
            let phase = -TAU * (point.kx * dx + point.ky * dy);
            Complex::from_polar(strength * transfer(point), phase)
        };
        let Square { side, pixels } = self.roomy.filtered(&projection, moved, monitor)?;
        let place = |axis: usize, index: usize| {
            let place = (centre[axis] as usize + index).checked_sub(side / 2);
            place.filter(|&place| place < size[axis])
        };
        for (index, value) in pixels.into_iter().enumerate() {
            if let (Some(x), Some(y)) = (place(0, index % side), place(1, index / side)) {
                let pixel = &mut micrograph[y * size[0] + x];
                *pixel = T::from_double(pixel.to_double() + value);
            }
        }
        Ok(())
    }
}
