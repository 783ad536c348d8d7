//! Correlation on the CPU.

use std::marker::PhantomData;

use lumex_base::{Monitor, Real, Result};

use super::correlation::{Batch, Field, Tally};

pub struct Correlator<'a, T>(PhantomData<&'a T>);

/// An estimate of one core's time for a pair of hypotheses.
pub fn pair_seconds<T>(counts: [usize; 2], width: usize) -> f64 {
    ((counts[0] + width) * (counts[1] + width) * size_of::<T>()) as f64 * 2e-9
}

impl<'a, T: Real> Correlator<'a, T> {
    pub fn new(_field: &'a Field<T>, _monitor: &Monitor) -> Result<Self> {
        todo!()
    }

    /// The most pairs in a batch.
    pub fn capacity(&self) -> usize {
        todo!()
    }

    /// Adds a batch, whose templates follow one another, to the tally.
    pub fn add(&mut self, _batch: &Batch, _templates: &[T], _monitor: &Monitor) -> Result<()> {
        todo!()
    }

    /// The tally so far. The next batch starts a new one.
    pub fn take(&mut self) -> Result<Tally<T>> {
        todo!()
    }
}
