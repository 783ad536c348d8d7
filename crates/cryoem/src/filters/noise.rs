//! The noise's power at each frequency, and the gain that makes it white.

use lumex_base::{Error, Monitor, Real, Result, describe_number};
use num_complex::Complex;

use super::background::Background;
use super::blanks::Window;
use super::grid::{Grid, Point, Radial};
use super::images::Image;
use super::shells::{self, Axes, Shell};
use super::stripes;
use crate::fourier::Transform;

/// Neighbouring shells are pooled until they have this many frequencies.
const LEAST_COUNT: f64 = 32.0;
/// An image with a shorter side cannot spare the axes of its spectrum.
const LEAST_SIDE: usize = 16;
/// Power below this share of the mean is taken for none, and is not amplified.
const FLOOR: f64 = 1e-8;
const STEPS_PER_SHELL: usize = 4;
/// A larger gain could overflow in single.
const LARGEST_GAIN: f64 = 1e15;

/// Rows of a frequency in 1/Å, ascending, and the power there.
#[derive(Debug, Clone)]
pub struct NoisePower(Vec<[f64; 2]>);

impl NoisePower {
    pub fn new(rows: Vec<[f64; 2]>) -> Result<Self> {
        let mut last = -1.0;
        for (index, &[s, power]) in rows.iter().enumerate() {
            if !(s > last && s >= 0.0 && s.is_finite() && power >= 0.0 && power.is_finite()) {
                return Err(Error::bad_value(format!(
                    "NoisePower must have ascending frequencies and powers, both finite and from \
                     0, but its row {} is [{} {}]",
                    index + 1,
                    describe_number(s),
                    describe_number(power)
                )));
            }
            last = s;
        }
        // The mean is removed, so its power says nothing of its neighbours'.
        let skipped = usize::from(rows.len() > 1 && rows[0] == [0.0; 2]);
        if rows.iter().all(|row| row[1] == 0.0) {
            return Err(Error::bad_value(
                "NoisePower must have a power above 0, but has none",
            ));
        }
        Ok(Self(rows[skipped..].to_vec()))
    }

    fn of<T: Real>(grid: &Grid, spectrum: &[Complex<T>]) -> Self {
        let axes = if is_small(grid) {
            Axes::Counted
        } else {
            Axes::Skipped
        };
        let mut pools = vec![Shell::default()];
        for shell in &shells::measure(grid, spectrum, axes)[1..] {
            match pools.last_mut() {
                Some(pool) if pool.count < LEAST_COUNT => pool.add(shell),
                _ => pools.push(*shell),
            }
        }
        if let [.., before, last] = &mut pools[..]
            && last.count < LEAST_COUNT
        {
            before.add(last);
            pools.pop();
        }
        let means = |pool: &Shell| [pool.s, pool.power].map(|sum| sum / pool.count.max(1.0));
        Self(pools.iter().map(means).collect())
    }

    /// Interpolates a function of the rows' powers linearly, and holds it beyond the ends.
    pub fn interpolate(&self, s: f64, function: impl Fn(f64) -> f64) -> f64 {
        let next = self.0.partition_point(|row| row[0] <= s);
        let (below, above) = (
            self.0[next.saturating_sub(1)],
            self.0[next.min(self.0.len() - 1)],
        );
        let span = above[0] - below[0];
        let share = if span > 0.0 {
            (s - below[0]) / span
        } else {
            0.0
        };
        (1.0 - share) * function(below[1]) + share * function(above[1])
    }

    /// The mean over the disc that the Nyquist frequency bounds.
    fn mean(&self, grid: &Grid) -> f64 {
        let rings = shells::count(grid);
        let radii = (0..rings).map(|ring| (ring as f64 + 0.5) / rings as f64);
        let share = |r: f64| 2.0 * r / rings as f64 * self.interpolate(r * grid.nyquist(), |p| p);
        radii.map(share).sum()
    }

    /// `scale / √power`, fading to zero where the power is below the floor.
    fn whitening(&self, grid: &Grid, scale: f64, floor: f64) -> Radial {
        let presence = |power: f64| 1.0 / (1.0 + (floor / power).powi(2));
        Radial::new(
            grid.corner(),
            STEPS_PER_SHELL * shells::count(grid),
            |s| match self.interpolate(s, |power| power) {
                0.0 => 0.0,
                power => scale * self.interpolate(s, presence) / power.sqrt(),
            },
        )
    }
}

fn is_small(grid: &Grid) -> bool {
    grid.size.iter().any(|&side| side < LEAST_SIDE)
}

/// How an image is made white.
#[derive(Debug, Clone)]
pub struct Whitening {
    /// In standard deviations; if infinite, blank areas are kept too.
    pub outliers: f64,
    /// In place of the image's own.
    pub noise_power: Option<NoisePower>,
}

impl Whitening {
    /// Whitens an image into `target`, with a further `gain` for each frequency. Returns the gain
    /// that whitens, up to a factor.
    pub fn apply<T: Real>(
        &self,
        image: Image,
        (grid, transform): (&Grid, &Transform<T>),
        gain: impl Fn(Point) -> f64 + Sync,
        target: &mut [T],
        monitor: &Monitor,
    ) -> Result<Radial> {
        let window = match self.outliers.is_finite() {
            true => Window::of(image, monitor)?,
            false => None,
        };
        let background = Background::of(image, window.as_ref(), self.outliers, monitor)?;
        background.standardise(image, target);
        let mut spectrum = transform.forward(target, monitor)?;
        spectrum[0] = Complex::new(T::zero(), T::zero());
        let own = NoisePower::of(grid, &spectrum).whitening(grid, background.share().sqrt(), FLOOR);
        let white = match &self.noise_power {
            Some(given) => given.whitening(grid, background.deviation, FLOOR * given.mean(grid)),
            None => own.clone(),
        };
        if white.largest() > LARGEST_GAIN {
            return Err(Error::bad_value(format!(
                "NoisePower must be in the image's units squared, but is far below its variance \
                 of {:.3e}",
                background.deviation.powi(2)
            )));
        }
        if !is_small(grid) {
            // A given power may be far below the image's own, which makes no stripe.
            stripes::damp(grid, &mut spectrum, |s| white.at(s).min(own.at(s)));
        }
        grid.multiply(
            &mut spectrum,
            |point| white.at(point.s) * gain(point),
            monitor,
        )?;
        transform.inverse(&mut spectrum, target, monitor)?;
        Ok(white)
    }
}
