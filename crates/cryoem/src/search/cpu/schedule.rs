//! Dealing tiles and pairs to the threads.
//!
//! A tile that fits the caches is one thread's work, and a larger one that of a team. The teams'
//! records join the tally in a fixed order, so that a search can be repeated to the last bit.

use fearless_simd::Simd;
use lumex_base::{Monitor, Real, Result, pieces};
use rayon::prelude::*;

use super::records::Band;
use super::setting::Setting;
use super::team::Team;
use crate::search::correlation::{Batch, Field, Tally};

/// For all teams, unless a single pair needs more.
const TEAMS_BYTES: usize = 1 << 30;
/// What the cache that all cores share is taken to hold.
const LAST_CACHE_BYTES: usize = 48 << 20;
/// For the templates of a batch, at one to a pair.
const TEMPLATES_BYTES: usize = 64 << 20;
const MOST_TOGETHER: usize = 4;
/// Squares are summed in the working precision for at most this many pairs.
const LONGEST_RUN: usize = 256;
/// A run should be this long, to pay for its tile's spectrum and for joining the tally.
const SHORTEST_RUN: usize = 64;
/// What a batch should take, if that allows such runs.
const BATCH_SECONDS: f64 = 0.5;
const BAND_ROWS: usize = 16;

/// A [`Schedule`] for any instruction set.
pub trait Engine<T>: Send {
    fn capacity(&self) -> usize;

    fn add(
        &mut self,
        batch: &Batch,
        templates: &[T],
        tally: &mut Tally<T>,
        monitor: &Monitor,
    ) -> Result<()>;
}

pub struct Schedule<'a, T: Real, S: Simd> {
    setting: Setting<'a, T, S>,
    teams: Vec<Team<T, S>>,
    /// Where each row lies in the records of a strip.
    places: Vec<usize>,
}

impl<'a, T: Real, S: Simd> Schedule<'a, T, S> {
    pub fn boxed(simd: S, field: &'a Field<T>) -> Result<Box<dyn Engine<T> + 'a>> {
        let setting = Setting::new(simd, field);
        let plan = setting.plan;
        // A thread of a team should get several strips, lest it wait for the others.
        let (most_members, together) = match plan.is_large() {
            true => (setting.strips().div_ceil(3), MOST_TOGETHER),
            false => (1, 1),
        };
        let fits = |&pairs: &usize| plan.team_bytes(pairs) <= TEAMS_BYTES;
        let together = (2..=together).rfind(fits).unwrap_or(1);
        let threads = rayon::current_num_threads();
        let count = (threads.div_ceil(most_members)).min(TEAMS_BYTES / plan.team_bytes(together));
        let members = threads.div_ceil(count.max(1));
        let count = threads.div_ceil(members);
        let is_far = count * together * plan.tile_bytes() > LAST_CACHE_BYTES && plan.is_large();
        let teams = (0..count).map(|_| Team::new(&setting, members, together, is_far));
        let teams = teams.collect::<Result<_>>()?;
        let places = setting.columns.places(plan.cuts[1].step);
        Ok(Box::new(Self {
            setting,
            teams,
            places,
        }))
    }

    /// Into how many runs a batch is best cut, so that every team has work to the end.
    fn runs(&self) -> usize {
        let (teams, tiles) = (self.teams.len(), self.setting.plan.tiles());
        let is_even =
            |runs: &usize| (runs * tiles).next_multiple_of(teams) * 24 <= runs * tiles * 25;
        (1..teams).find(is_even).unwrap_or(teams)
    }

    /// Adds the records of the first teams, each with its tile and first slot.
    fn join(&self, runs: &[(usize, u32)], tally: &mut Tally<T>) {
        let Setting { simd, plan, .. } = &self.setting;
        let centres: Vec<_> = runs.iter().map(|&(tile, _)| plan.centres(tile)).collect();
        let rows = centres[0][1].start..centres[runs.len() - 1][1].end;
        let part = rows.start * plan.counts[0]..rows.end * plan.counts[0];
        let length = BAND_ROWS * plan.counts[0];
        let bands = (
            tally.best[part.clone()].par_chunks_mut(length),
            tally.slot[part.clone()].par_chunks_mut(length),
            tally.squares[part].par_chunks_mut(length),
        );
        let bands = bands.into_par_iter().enumerate();
        bands.for_each(|(index, (best, slot, squares))| {
            let first = rows.start + index * BAND_ROWS;
            let mut band = Band {
                rows: first..rows.end.min(first + BAND_ROWS),
                best,
                slot,
                squares,
            };
            for ((team, centres), &(_, slot)) in self.teams.iter().zip(&centres).zip(runs) {
                simd.vectorize(
                    #[inline(always)]
                    || band.add(&team.records, &self.places, centres, slot),
                );
            }
        });
    }
}

impl<T: Real, S: Simd> Engine<T> for Schedule<'_, T, S> {
    fn capacity(&self) -> usize {
        let (plan, runs) = (&self.setting.plan, self.runs());
        let timely = BATCH_SECONDS * rayon::current_num_threads() as f64 / plan.pair_seconds();
        let fitting = TEMPLATES_BYTES / (plan.width.pow(2) * size_of::<T>());
        let run = (timely as usize / runs).clamp(SHORTEST_RUN, LONGEST_RUN);
        runs * run.min(fitting / runs).max(1)
    }

    fn add(
        &mut self,
        batch: &Batch,
        templates: &[T],
        tally: &mut Tally<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        let (plan, count) = (self.setting.plan, batch.pairs.len());
        let length = batch.pairing.templates() * plan.width.pow(2);
        let runs = pieces(0..count, count.div_ceil(self.runs()).clamp(1, LONGEST_RUN));
        let mut work = (0..plan.tiles()).flat_map(|tile| runs.clone().map(move |run| (tile, run)));
        loop {
            let wave: Vec<_> = work.by_ref().take(self.teams.len()).collect();
            if wave.is_empty() {
                return Ok(());
            }
            let teams = self.teams.par_iter_mut().zip(&wave).with_max_len(1);
            teams.try_for_each(|(team, (tile, run))| {
                let templates = &templates[run.start * length..run.end * length];
                team.run(&self.setting, *tile, batch.pairing, templates, monitor)
            })?;
            let slot = |pair: usize| 2 * (batch.pairs.start + pair) as u32;
            let runs = wave.iter().map(|(tile, run)| (*tile, slot(run.start)));
            self.join(&runs.collect::<Vec<_>>(), tally);
        }
    }
}
