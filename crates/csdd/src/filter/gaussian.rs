//! Planning Gaussians, their derivatives and their Laplacian.

use lumex_base::{Error, Result};

use super::{Filter, Pass};
use crate::design::{self, Order, Poles};
use crate::lines::Padding;

const MOST_DIMENSIONS: usize = 32;

/// A Gaussian, checked against the shape of the array that it is for.
#[derive(Debug, Clone)]
pub struct Gaussian<'a> {
    shape: &'a [usize],
    /// One for each dimension from the first; 0 skips it.
    sigmas: Vec<f64>,
    padding: Padding,
    poles: Poles,
}

/// The order of the derivative along each dimension that has a sigma.
#[derive(Debug, Clone)]
pub struct Orders(Vec<Order>);

impl Orders {
    pub fn only_smooth(&self) -> bool {
        self.0.iter().all(|&order| order == Order::Smooth)
    }
}

impl<'a> Gaussian<'a> {
    /// One sigma stands for the first two dimensions.
    pub fn new(shape: &'a [usize], sigmas: &[f64], padding: Padding, poles: Poles) -> Result<Self> {
        if !(1..=MOST_DIMENSIONS).contains(&sigmas.len()) {
            return Err(Error::bad_size(format!(
                "sigma must be one number, or one for each of up to {MOST_DIMENSIONS} dimensions, \
                 but has {} elements",
                sigmas.len()
            )));
        }
        for &sigma in sigmas {
            design::check_sigma("sigma", sigma, 0.0)?;
        }
        let sigmas = sigmas.repeat(if sigmas.len() == 1 { 2 } else { 1 });
        Ok(Self {
            shape,
            sigmas,
            padding,
            poles,
        })
    }

    fn length(&self, dimension: usize) -> usize {
        self.shape.get(dimension).copied().unwrap_or(1)
    }

    fn filtered_dimensions(&self) -> impl Iterator<Item = usize> {
        (0..self.sigmas.len()).filter(|&dimension| self.sigmas[dimension] > 0.0)
    }

    /// Reads the option `Order`: one for each sigma, or one for every filtered dimension.
    pub fn orders(&self, values: &[f64]) -> Result<Orders> {
        let count = self.sigmas.len();
        if values.len() != 1 && values.len() != count {
            return Err(Error::bad_size(format!(
                "Order must be one number, or {count} as there are sigmas, but has {} elements",
                values.len()
            )));
        }
        let given = values.iter().map(|&value| Order::new("Order", value));
        let mut orders = given.collect::<Result<Vec<_>>>()?;
        if let [order] = orders[..] {
            // Across a vector every derivative is zero, which nobody who names one order wants.
            let is_vector = self.shape.len() <= 2 && (self.length(0) == 1) != (self.length(1) == 1);
            let applies = |dimension| !is_vector || self.length(dimension) != 1;
            orders = vec![Order::Smooth; count];
            let mut dimensions: Vec<_> =
                self.filtered_dimensions().filter(|&d| applies(d)).collect();
            if dimensions.is_empty() {
                dimensions = (0..count).filter(|&d| applies(d)).collect();
            }
            dimensions
                .into_iter()
                .for_each(|dimension| orders[dimension] = order);
        }
        match (0..count).find(|&d| self.sigmas[d] == 0.0 && orders[d] != Order::Smooth) {
            None => Ok(Orders(orders)),
            Some(dimension) => Err(Error::bad_value(format!(
                "Order asks for a derivative along dimension {}, which a sigma of 0 skips; give it \
                 a sigma such as 0.1 for plain differences",
                dimension + 1
            ))),
        }
    }

    fn passes(&self, order: impl Fn(usize) -> Order) -> Vec<Pass> {
        let changes_nothing = |dimension| {
            let repeats_one_sample = self.length(dimension) == 1 && self.padding != Padding::Zero;
            repeats_one_sample && order(dimension) == Order::Smooth
        };
        let pass = |dimension| {
            let filter = design::gaussian(self.sigmas[dimension], order(dimension), self.poles);
            Pass { dimension, filter }
        };
        self.filtered_dimensions()
            .filter(|&d| !changes_nothing(d))
            .map(pass)
            .collect()
    }

    pub fn derivative(&self, orders: &Orders) -> Filter {
        let terms = vec![self.passes(|dimension| orders.0[dimension])];
        Filter {
            terms,
            padding: self.padding,
        }
    }

    pub fn laplacian(&self) -> Result<Filter> {
        let term = |along| {
            self.passes(|d| {
                if d == along {
                    Order::Second
                } else {
                    Order::Smooth
                }
            })
        };
        let terms: Vec<_> = self.filtered_dimensions().map(term).collect();
        if terms.is_empty() {
            return Err(Error::bad_value(
                "sigma must be above 0 for some dimension, but is all 0",
            ));
        }
        Ok(Filter {
            terms,
            padding: self.padding,
        })
    }
}
