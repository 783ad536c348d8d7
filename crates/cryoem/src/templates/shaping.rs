//! The tables that turn a slice into a template, for both back ends.

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use lumex_base::{Monitor, Real, Result, memory};

use super::sampling::Sampling;
use super::{Recipe, SoftMask};

/// Flattening fades out shells below this share of the mean power of the model's spectrum. Rounding
/// noise follows that mean, at about 1e-13 of it in single, whereas the strongest shell rises ever
/// further above a real map's fine detail as maps get larger.
pub const FLOOR: f64 = 1e-6;

/// The filter at one frequency: its gain, turns and turns per ångström, and a filler.
pub type Factor<T> = [T; 4];

/// Some of [`Shaping::members`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shell {
    pub start: u32,
    pub end: u32,
    /// How many frequencies of the whole plane they stand for.
    pub count: u32,
}

/// A template is `mask · (image - level)`, scaled to unit norm. The level is the image's mean on its
/// border or under the mask: removing the second undoes the removal of the first.
pub struct Shaping<T> {
    /// Laid out as a slice.
    pub factors: Vec<Factor<T>>,
    /// Empty unless the filter flattens.
    pub shells: Vec<Shell>,
    /// Places in a slice, shell by shell.
    pub members: Vec<u32>,
    /// The mean power at which a shell is flattened to half its height.
    pub floor: f64,
    pub width: usize,
    /// Ones if there is no mask.
    pub mask: Vec<T>,
    pub levels_under_mask: bool,
    /// The sum of the level's weights, and that of the mask's squares.
    pub level_weight: f64,
    pub mask_energy: f64,
}

fn shell_of(square: usize) -> usize {
    (square as f64).sqrt().round() as usize
}

impl<'a> Recipe<'a> {
    /// Reaches no further than the filter does, but for completing its last shell.
    pub(super) fn sampling(&self, monitor: &Monitor) -> Result<Sampling<'a>> {
        let (size, columns) = (self.box_size, self.box_size / 2 + 1);
        let square = |place: usize| {
            let (kx, row) = (place % columns, place / columns);
            kx.pow(2) + row.min(size - row).pow(2)
        };
        let passed = (self.filter.gain.iter().enumerate()).filter(|(_, gain)| **gain != 0.0);
        let mut wanted = passed.map(|(place, _)| square(place)).max().unwrap_or(0);
        if self.filter.flattens {
            wanted = shell_of(wanted) * (shell_of(wanted) + 1);
        }
        let mut sampling = Sampling::new(self.model, size, self.pixel_size, wanted, monitor)?;
        sampling.remove_solvent(monitor)?;
        sampling.confine_to_box(self.pixel_size);
        sampling.require_density(monitor)?;
        Ok(sampling)
    }
}

impl SoftMask {
    pub(super) fn at(self, radius: f64) -> f64 {
        match radius - self.diameter / 2.0 {
            beyond if beyond <= 0.0 => 1.0,
            beyond if beyond >= self.edge => 0.0,
            beyond => 0.5 + 0.5 * (PI * beyond / self.edge).cos(),
        }
    }
}

impl<T: Real> Shaping<T> {
    pub fn new(recipe: &Recipe, sampling: &Sampling, monitor: &Monitor) -> Result<Self> {
        let width = recipe.width();
        let mut mask = memory::filled(width * width, T::one())?;
        if let Some(soft) = recipe.mask {
            for (place, value) in mask.iter_mut().enumerate() {
                let [x, y] = [place % width, place / width].map(|i| i.abs_diff(width / 2));
                let radius = ((x * x + y * y) as f64).sqrt() * recipe.pixel_size;
                *value = T::from_double(soft.at(radius));
            }
        }
        let weights = || mask.iter().map(|value| value.to_double());
        let levels_under_mask = recipe.filter.flattens && recipe.mask.is_some();
        let ((shells, members), floor) = match recipe.filter.flattens {
            true => (shells(sampling), FLOOR * sampling.mean_power(monitor)?),
            false => Default::default(),
        };
        Ok(Self {
            factors: factors(recipe, sampling)?,
            shells,
            members,
            floor,
            width,
            levels_under_mask,
            level_weight: match levels_under_mask {
                true => weights().sum(),
                false => (4 * (width - 1)).max(1) as f64,
            },
            mask_energy: weights().map(|weight| weight * weight).sum(),
            mask,
        })
    }
}

fn factors<T: Real>(recipe: &Recipe, sampling: &Sampling) -> Result<Vec<Factor<T>>> {
    let (filter, size) = (&recipe.filter, recipe.box_size);
    // A template is normalised, so its filter may have any scale, and its mean is of no account.
    let entries = || {
        let frequencies = sampling.frequencies().filter(|&(place, _)| place > 0);
        frequencies.map(|(place, _)| (place, place % size * (size / 2 + 1) + place / size))
    };
    let gains = entries().map(|(_, entry)| filter.gain[entry].abs());
    let largest = gains.fold(f64::MIN_POSITIVE, f64::max);
    let mut factors = memory::zeroed::<Factor<T>>(sampling.slice_length())?;
    for (place, entry) in entries() {
        let gain = filter.gain[entry] / largest / size as f64;
        let turns = filter.turns[entry] - filter.turns[entry].round();
        factors[place] = [gain, turns, filter.turns_per_angstrom[entry], 0.0].map(T::from_double);
    }
    Ok(factors)
}

fn shells(sampling: &Sampling) -> (Vec<Shell>, Vec<u32>) {
    let mut rings = vec![Vec::new(); shell_of(sampling.most_square) + 1];
    for (place, [kx, ky]) in sampling.frequencies() {
        rings[shell_of((kx * kx + ky * ky) as usize)].push(place as u32);
    }
    let mut end = 0;
    let shells = rings.iter().map(|ring| {
        let on_axis = (ring.iter()).filter(|&&place| (place as usize) < sampling.box_size);
        let start = end;
        end += ring.len() as u32;
        let count = (2 * ring.len() - on_axis.count()) as u32;
        Shell { start, end, count }
    });
    (shells.collect(), rings.concat())
}
