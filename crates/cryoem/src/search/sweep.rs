//! The loop over a search's batches, which is the same for both back ends.

use std::ops::Range;

use lumex_base::{Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::Hypotheses;
use super::correlation::{Batch, Field, Pairing, Tally};
use super::cpu::Correlator;
use crate::templates::cpu::Maker;
use crate::templates::{Pose, Recipe};

/// For each centre, x fastest.
pub struct Scores<T> {
    pub tally: Tally<T>,
    pub mean: Vec<T>,
}

pub trait Engine<T> {
    /// The most pairs in a batch.
    fn capacity(&self) -> usize;

    /// Adds the poses' scores to the tally, and their templates to the sum of this number.
    fn try_poses(&mut self, batch: &Batch, poses: &[Pose], sum: usize) -> Result<()>;

    fn try_template(&mut self, batch: &Batch, template: &[T]) -> Result<()>;

    /// The tally so far. The next batch starts a new one.
    fn take_tally(&mut self) -> Result<Tally<T>>;

    /// Both sums, one after the other.
    fn take_sums(&mut self) -> Result<Vec<f64>>;
}

pub struct Sweep<'a> {
    pub hypotheses: &'a Hypotheses,
    pub part: Range<usize>,
    pub monitor: &'a Monitor,
}

impl Sweep<'_> {
    /// Advances the monitor by one for each pair.
    pub fn run<T: Real>(&self, engine: &mut impl Engine<T>) -> Result<Scores<T>> {
        for batch in (self.hypotheses).batches(self.part.clone(), engine.capacity()) {
            let sum = usize::from(batch.pairing == Pairing::Turned);
            engine.try_poses(&batch, &self.hypotheses.poses(&batch), sum)?;
            self.monitor.advance(batch.pairs.len())?;
        }
        let tally = engine.take_tally()?;

        let sums = engine.take_sums()?;
        let (others, turned) = sums.split_at(sums.len() / 2);
        let count = self.hypotheses.count_in(&self.part).max(1) as f64;
        let mean_template: Vec<_> = (others.iter().zip(turned).zip(turned.iter().rev()))
            .map(|((other, turned), partner)| T::from_double((other + turned + partner) / count))
            .collect();
        let alone = Batch {
            pairing: Pairing::Lone,
            pairs: 0..1,
        };
        engine.try_template(&alone, &mean_template)?;
        let mean = engine.take_tally()?.best;
        Ok(Scores { tally, mean })
    }

    pub fn on_cpu<T: Real>(&self, field: &Field<T>, recipe: &Recipe) -> Result<Scores<T>> {
        let pixels = field.width * field.width;
        let maker = Maker::new(recipe, self.monitor)?;
        let correlator = Correlator::new(field, self.monitor)?;
        let mut engine = OnCpu {
            templates: memory::zeroed(2 * correlator.capacity() * pixels)?,
            sums: memory::zeroed(2 * pixels)?,
            maker,
            correlator,
            monitor: self.monitor,
        };
        self.monitor.begin(self.part.len());
        self.run(&mut engine)
    }
}

struct OnCpu<'a, T: Real> {
    maker: Maker<'a, T>,
    correlator: Correlator<'a, T>,
    templates: Vec<T>,
    sums: Vec<f64>,
    monitor: &'a Monitor,
}

impl<T: Real> Engine<T> for OnCpu<'_, T> {
    fn capacity(&self) -> usize {
        self.correlator.capacity()
    }

    fn try_poses(&mut self, batch: &Batch, poses: &[Pose], sum: usize) -> Result<()> {
        const PIECE: usize = 1024;
        let pixels = self.sums.len() / 2;
        let templates = &mut self.templates[..poses.len() * pixels];
        self.maker.make(poses, templates, self.monitor)?;
        let pieces = self.sums[sum * pixels..][..pixels].par_chunks_mut(PIECE);
        pieces.enumerate().for_each(|(index, sums)| {
            for template in templates.chunks(pixels) {
                for (sum, value) in sums.iter_mut().zip(&template[index * PIECE..]) {
                    *sum += value.to_double();
                }
            }
        });
        self.correlator.add(batch, templates, self.monitor)
    }

    fn try_template(&mut self, batch: &Batch, template: &[T]) -> Result<()> {
        self.correlator.add(batch, template, self.monitor)
    }

    fn take_tally(&mut self) -> Result<Tally<T>> {
        self.correlator.take()
    }

    fn take_sums(&mut self) -> Result<Vec<f64>> {
        Ok(std::mem::take(&mut self.sums))
    }
}
