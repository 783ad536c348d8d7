//! The lifetimes and photons of each pixel, from two arrays that expand against each other.

use lumex_base::{Array, Error, Result, describe_shape, memory};

use super::check_range;

const MOST_COMPONENTS: usize = 64;
/// In ns.
const LONGEST_LIFETIME: f64 = 1e9;
/// Double holds every count that so many photons give.
pub const MOST_PHOTONS: f64 = 1e15;

/// An array that repeats along its dimensions of length 1.
struct Expanding {
    values: Vec<f64>,
    strides: [usize; 3],
}

impl Expanding {
    fn new(name: &str, array: Array, most: f64, unit: &str) -> Result<Self> {
        let mut values = memory::zeroed(array.elements.len())?;
        array.elements.read_into(&mut values);
        (values.iter()).try_for_each(|&value| check_range(name, value, [0.0, most], unit))?;
        let stride = |dimension| match array.length(dimension) {
            1 => 0,
            _ => array.shape[..dimension].iter().product(),
        };
        let strides = [0, 1, 2].map(stride);
        Ok(Self { values, strides })
    }

    fn at(&self, position: [usize; 3]) -> f64 {
        let offsets = position.iter().zip(self.strides).map(|(i, step)| i * step);
        self.values[offsets.sum::<usize>()]
    }
}

pub struct Scene {
    pub rows: usize,
    pub columns: usize,
    pub components: usize,
    /// The photons of the brightest pixel, over all its components.
    pub brightest: f64,
    tau: Expanding,
    photons: Expanding,
}

impl Scene {
    pub fn new(tau: Array, photons: Array) -> Result<Self> {
        let expanded =
            [0, 1, 2].map(
                |dimension| match [tau, photons].map(|array| array.length(dimension)) {
                    [1, length] | [length, 1] => Some(length),
                    [first, second] => (first == second).then_some(first),
                },
            );
        let rank = tau.shape.len().max(photons.shape.len());
        let (
            ..=3,
            [
                Some(rows),
                Some(columns),
                Some(components @ 1..=MOST_COMPONENTS),
            ],
        ) = (rank, expanded)
        else {
            let [tau, photons] = [tau.shape, photons.shape].map(describe_shape);
            return Err(Error::bad_size(format!(
                "tau and photons must expand to rows x columns x components (1 to \
                 {MOST_COMPONENTS}), each length being equal or 1, but are {tau} and {photons}"
            )));
        };
        let [own_rows, own_columns] = [photons.length(0), photons.length(1)];
        let tau = Expanding::new("tau", tau, LONGEST_LIFETIME, "ns")?;
        let photons = Expanding::new("photons", photons, MOST_PHOTONS, "a pixel")?;
        let total = |pixel| {
            let of_component = |k| photons.at([pixel % own_rows, pixel / own_rows, k]);
            (0..components).map(of_component).sum()
        };
        let brightest = (0..own_rows * own_columns).map(total).fold(0.0, f64::max);
        Ok(Self {
            rows,
            columns,
            components,
            brightest,
            tau,
            photons,
        })
    }

    /// The lifetime in ns and the photons of each component of a pixel.
    pub fn pixel(&self, row: usize, column: usize) -> impl Iterator<Item = [f64; 2]> {
        let component = move |k| [&self.tau, &self.photons].map(|part| part.at([row, column, k]));
        (0..self.components).map(component)
    }
}
