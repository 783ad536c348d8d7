//! Correlation on the CPU.
//!
//! A pair of hypotheses is one complex template, whose correlation with a tile of the image takes
//! three steps: the template's few columns are transformed along y; each row of the result is
//! transformed, multiplied by the tile's spectrum and transformed back; and the columns that hold
//! centres are transformed back along y, straight into the records of the best scores.

// Iterator adaptors are not always inlined into code for another instruction set.
#![allow(clippy::needless_range_loop)]

mod columns;
mod plan;
mod records;
mod results;
mod rows;
mod schedule;
mod setting;
mod team;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result, memory};

use self::plan::Plan;
use self::schedule::{Engine, Schedule};
use super::correlation::{Batch, Field, Tally};

pub struct Correlator<'a, T> {
    engine: Box<dyn Engine<T> + 'a>,
    centres: usize,
    tally: Option<Tally<T>>,
}

/// An estimate of one core's time for a pair of hypotheses.
pub fn pair_seconds<T>(counts: [usize; 2], width: usize) -> f64 {
    Plan::new::<T>(counts, width, usize::MAX).pair_seconds()
}

impl<'a, T: Real> Correlator<'a, T> {
    pub fn new(field: &'a Field<T>, monitor: &Monitor) -> Result<Self> {
        monitor.check()?;
        Self::at_level(Level::new(), field)
    }

    fn at_level(level: Level, field: &'a Field<T>) -> Result<Self> {
        Ok(Self {
            engine: dispatch!(level, simd => Schedule::boxed(simd, field))?,
            centres: field.counts().iter().product(),
            tally: None,
        })
    }

    /// The most pairs in a batch.
    pub fn capacity(&self) -> usize {
        self.engine.capacity()
    }

    /// Adds a batch, whose templates follow one another, to the tally.
    pub fn add(&mut self, batch: &Batch, templates: &[T], monitor: &Monitor) -> Result<()> {
        let tally = self.take()?;
        let tally = self.tally.insert(tally);
        match self.centres {
            0 => Ok(()),
            _ => self.engine.add(batch, templates, tally, monitor),
        }
    }

    /// The tally so far. The next batch starts a new one.
    pub fn take(&mut self) -> Result<Tally<T>> {
        match self.tally.take() {
            Some(tally) => Ok(tally),
            None => Ok(Tally {
                best: memory::filled(self.centres, T::neg_infinity())?,
                slot: memory::zeroed(self.centres)?,
                squares: memory::zeroed(self.centres)?,
            }),
        }
    }
}
