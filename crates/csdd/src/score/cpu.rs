//! The CPU back end: one threshold to a vector lane, so that nothing needs transposing.
//!
//! For each group of thresholds, a first stage runs along the rows and notes the sweeps' states at
//! the edges of narrow strips of columns. Then each strip is finished on its own, in cache: along
//! its short rows from those states, and then down its columns.

use std::array::from_fn;

use fearless_simd::{Level as InstructionSet, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{FlushToZero, Monitor, Real, Result, memory, threads};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use super::Scale;
use super::scale::Merge;
use crate::bins::{BinnedImage, Level};
use crate::lines::{BACKWARD, FORWARD, Recurrence, STATES, Sections, TAPS};

/// Strips are this wide, or a multiple of it where their edge states would take too much memory.
const STRIP_STEP: usize = 16;
const EDGE_BYTES: usize = 400 << 20;
/// Fewer threads finish strips if their scratch space would exceed this.
const SCRATCH_BYTES: usize = 400 << 20;
/// Rows that a thread takes at a time.
const ROW_BATCH: usize = 16;

type Plain = Sections<2>;
type Vector<T, S> = <T as Real>::Vector<S>;
/// The states in which the two sweeps enter one row of one strip.
type Edge<V> = [[V; 4]; 2];

/// Writes the score at one sigma into a height × width plane.
pub type ScoreScale<'a, T> = dyn FnMut(f64, &mut [T]) -> Result<()> + 'a;

pub fn stack<T: Real>(
    image: &BinnedImage,
    sigmas: &[f64],
    scores: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let mut score = scorer(image, monitor)?;
    let mut planes = sigmas.iter().zip(scores.chunks_mut(image.pixels()));
    planes.try_for_each(|(&sigma, plane)| score(sigma, plane))
}

/// Prepares to score an image that is not empty, one sigma after another.
pub fn scorer<'a, T: Real>(
    image: &'a BinnedImage,
    monitor: &'a Monitor,
) -> Result<Box<ScoreScale<'a, T>>> {
    dispatch!(InstructionSet::new(), simd => {
        let mut scorer = Scorer::new(simd, image, monitor)?;
        Ok(Box::new(move |sigma, scores: &mut [T]| scorer.score(sigma, scores)) as Box<ScoreScale<T>>)
    })
}

struct Scorer<'a, T: Real, S: Simd> {
    simd: S,
    image: &'a BinnedImage,
    monitor: &'a Monitor,
    /// Each channel's bins, row after row.
    rows: Vec<Vec<u8>>,
    strip_width: usize,
    /// Strip × row, the strips of one row together.
    edges: Vec<Edge<Vector<T, S>>>,
    /// One for each thread that finishes strips.
    scratch: Vec<Scratch<Vector<T, S>>>,
}

struct Scratch<V> {
    /// The strip smoothed and differentiated along its rows, column after column.
    halfway: Vec<[V; 2]>,
    /// One sweep's share of a row, and of a column.
    row: Vec<[V; 2]>,
    column: Vec<V>,
}

impl<'a, T: Real, S: Simd> Scorer<'a, T, S> {
    fn new(simd: S, image: &'a BinnedImage, monitor: &'a Monitor) -> Result<Self> {
        let (height, width) = (image.height, image.width);
        let zero: Vector<T, S> = SimdBase::splat(simd, T::zero());
        let narrowest = (image.pixels() * size_of::<Edge<Vector<T, S>>>()).div_ceil(EDGE_BYTES);
        let strip_width = narrowest.next_multiple_of(STRIP_STEP).min(width);
        let strips = width.div_ceil(strip_width);

        let halfway_length = column_pitch(height) * strip_width;
        let affordable = SCRATCH_BYTES / (halfway_length * size_of::<[Vector<T, S>; 2]>());
        let scratch = |_| {
            Ok(Scratch {
                halfway: memory::filled(halfway_length, [zero; 2])?,
                row: memory::filled(strip_width, [zero; 2])?,
                column: memory::filled(height, zero)?,
            })
        };
        let workers = affordable.clamp(1, strips.min(rayon::current_num_threads()));
        let rows = image
            .channels
            .iter()
            .map(|channel| row_major(&channel.bins, height, width));
        Ok(Self {
            simd,
            image,
            monitor,
            rows: rows.collect::<Result<_>>()?,
            strip_width,
            edges: memory::filled(height * strips, [[zero; 4]; 2])?,
            scratch: (0..workers)
                .into_par_iter()
                .map(scratch)
                .collect::<Result<_>>()?,
        })
    }

    fn score(&mut self, sigma: f64, scores: &mut [T]) -> Result<()> {
        let (simd, monitor, strip_width) = (self.simd, self.monitor, self.strip_width);
        let (height, width) = (self.image.height, self.image.width);
        let strips = width.div_ceil(strip_width);
        let scale = Scale::new(sigma);
        scores
            .par_chunks_mut(height * strip_width)
            .for_each(|strip| strip.fill(T::zero()));

        for (channel, rows) in self.image.channels.iter().zip(&self.rows) {
            for levels in channel.levels.chunks(<Vector<T, S>>::LEN) {
                let group = Group::new(simd, &scale, levels);

                let edges = self.edges.par_chunks_mut(ROW_BATCH * strips);
                edges
                    .zip(rows.par_chunks(ROW_BATCH * width))
                    .for_each(|(edges, rows)| {
                        let _fast_decay = FlushToZero::enable();
                        for (edges, row) in edges.chunks_mut(strips).zip(rows.chunks(width)) {
                            simd.vectorize(
                                #[inline(always)]
                                || group.note_edges(row, strip_width, edges),
                            );
                        }
                    });

                let (edges, queue) = (&self.edges, scores.chunks_mut(height * strip_width));
                threads::share(
                    queue.enumerate(),
                    &mut self.scratch,
                    |scratch, (strip, scores)| {
                        let _fast_decay = FlushToZero::enable();
                        let columns =
                            strip * strip_width..strip * strip_width + scores.len() / height;
                        let rows = rows.chunks_exact(width).map(|row| &row[columns.clone()]);
                        let edges = edges[strip..].iter().step_by(strips);
                        simd.vectorize(
                            #[inline(always)]
                            || group.finish_strip(rows.zip(edges), scratch, scores),
                        );
                        monitor.advance(scores.len() * levels.len())
                    },
                )?;
            }
        }
        Ok(())
    }
}

/// An odd pitch spreads the columns of a strip over the cache's sets.
fn column_pitch(height: usize) -> usize {
    height | 1
}

fn row_major(columns: &[u8], height: usize, width: usize) -> Result<Vec<u8>> {
    let mut rows = memory::zeroed(columns.len())?;
    let source = ArrayView2::from_shape((width, height), columns).expect("one bin a pixel");
    let mut target = ArrayViewMut2::from_shape((height, width), &mut rows).expect("the same size");
    let bands = target.axis_chunks_iter_mut(Axis(0), 64).into_par_iter();
    (bands.zip(source.axis_chunks_iter(Axis(1), 64)))
        .for_each(|(mut to, from)| to.assign(&from.t()));
    Ok(rows)
}

/// One scale, for as many thresholds as a vector has lanes.
struct Group<T: Real, S: Simd> {
    /// The value of each threshold's plane at a pixel, by the pixel's bin.
    planes: [Vector<T, S>; 256],
    weights: Vector<T, S>,
    zero: Vector<T, S>,
    taps: [[[Vector<T, S>; TAPS]; 2]; 2],
    merges: [[Merge<Vector<T, S>>; 2]; 2],
}

impl<T: Real, S: Simd> Group<T, S> {
    fn new(simd: S, scale: &Scale<T>, levels: &[Level]) -> Self {
        let splat = |value: T| SimdBase::splat(simd, value);
        let of_levels = |value: &dyn Fn(&Level) -> f64| {
            SimdBase::from_fn(simd, |lane| {
                T::from_double(levels.get(lane).map_or(0.0, value))
            })
        };
        let spread = |merge: Merge<T>| Merge {
            into_slope: merge.into_slope.map(splat),
            into_level: merge.into_level.map(splat),
            from_plain: merge.from_plain.map(|to| to.map(|from| from.map(splat))),
        };
        Self {
            planes: from_fn(|bin| of_levels(&|level| f64::from(bin <= level.bin.into()))),
            weights: of_levels(&|level| f64::from(level.repeats) * scale.factor.to_double()),
            zero: splat(T::zero()),
            taps: scale.taps.map(|filter| filter.map(|taps| taps.map(splat))),
            merges: scale.merges.map(|pairs| pairs.map(spread)),
        }
    }

    #[inline(always)]
    fn resume(&self, edge: [Vector<T, S>; 4]) -> [Vector<T, S>; STATES] {
        [edge[0], edge[1], edge[2], edge[3], self.zero, self.zero]
    }

    #[inline(always)]
    fn note_edges(&self, row: &[u8], strip_width: usize, edges: &mut [Edge<Vector<T, S>>]) {
        let taps = self.taps[0][FORWARD];
        let plane = |bin: &u8| self.planes[usize::from(*bin)];
        let steady = |value| self.resume([value, self.zero, value, self.zero]);
        let (mut forward, mut backward) =
            (steady(plane(&row[0])), steady(plane(&row[row.len() - 1])));
        let last = edges.len() - 1;
        let (whole, partial) = row.split_at(last * strip_width);
        edges[last][BACKWARD] = [backward[0], backward[1], backward[2], backward[3]];
        for bin in partial.iter().rev() {
            Plain::advance(&taps, &mut backward, plane(bin));
        }
        // Both sweeps at once, since either alone would wait on its own results.
        let strips = whole
            .chunks_exact(strip_width)
            .zip(whole.rchunks_exact(strip_width));
        for (index, (left, right)) in strips.enumerate() {
            edges[index][FORWARD] = [forward[0], forward[1], forward[2], forward[3]];
            edges[last - 1 - index][BACKWARD] =
                [backward[0], backward[1], backward[2], backward[3]];
            for (left, right) in left.iter().zip(right.iter().rev()) {
                Plain::advance(&taps, &mut forward, plane(left));
                Plain::advance(&taps, &mut backward, plane(right));
            }
        }
        edges[last][FORWARD] = [forward[0], forward[1], forward[2], forward[3]];
    }

    /// Adds this group's share to the scores of one strip.
    #[inline(always)]
    fn finish_strip<'a>(
        &self,
        rows: impl Iterator<Item = (&'a [u8], &'a Edge<Vector<T, S>>)>,
        scratch: &mut Scratch<Vector<T, S>>,
        scores: &mut [T],
    ) {
        let Scratch {
            halfway,
            row,
            column,
        } = scratch;
        let (height, pitch) = (column.len(), column_pitch(column.len()));
        for (index, (bins, edge)) in rows.enumerate() {
            let [smooth, second] = [&self.taps[0][BACKWARD], &self.taps[1][BACKWARD]];
            let mut state = self.resume(edge[BACKWARD]);
            for (bin, sums) in bins.iter().zip(&mut row[..bins.len()]).rev() {
                *sums = [
                    Plain::output(smooth, &state, self.zero),
                    Plain::output(second, &state, self.zero),
                ];
                Plain::advance(smooth, &mut state, self.planes[usize::from(*bin)]);
            }
            let [smooth, second] = [&self.taps[0][FORWARD], &self.taps[1][FORWARD]];
            let mut state = self.resume(edge[FORWARD]);
            for (offset, (bin, sums)) in bins.iter().zip(row.iter()).enumerate() {
                Plain::advance(smooth, &mut state, self.planes[usize::from(*bin)]);
                halfway[offset * pitch + index] = [
                    Plain::output(smooth, &state, sums[0]),
                    Plain::output(second, &state, sums[1]),
                ];
            }
        }
        for (inputs, scores) in halfway.chunks(pitch).zip(scores.chunks_mut(height)) {
            self.finish_column(&inputs[..height], column, scores);
        }
    }

    #[inline(always)]
    fn finish_column(
        &self,
        inputs: &[[Vector<T, S>; 2]],
        sums: &mut [Vector<T, S>],
        scores: &mut [T],
    ) {
        let mut state = self.steady_merged(BACKWARD, inputs[inputs.len() - 1]);
        for (&input, sum) in inputs.iter().zip(sums.iter_mut()).rev() {
            *sum = state[0][0] + state[1][0];
            self.advance_merged(BACKWARD, &mut state, input);
        }
        let mut state = self.steady_merged(FORWARD, inputs[0]);
        for ((&input, &sum), score) in inputs.iter().zip(sums.iter()).zip(scores) {
            self.advance_merged(FORWARD, &mut state, input);
            *score += ((sum + state[0][0] + state[1][0]).abs() * self.weights).reduce_sum();
        }
    }

    /// The `(level, slope)` of each pole pair after endless copies of `input`.
    #[inline(always)]
    fn steady_merged(&self, direction: usize, input: [Vector<T, S>; 2]) -> [[Vector<T, S>; 2]; 2] {
        let mut state = [[self.zero; 2]; 2];
        for (pair, merge) in state.iter_mut().zip(&self.merges[direction]) {
            *pair = [
                dot(merge.from_plain[0][0], input),
                dot(merge.from_plain[1][0], input),
            ];
        }
        state
    }

    #[inline(always)]
    fn advance_merged(
        &self,
        direction: usize,
        state: &mut [[Vector<T, S>; 2]; 2],
        input: [Vector<T, S>; 2],
    ) {
        let taps = &self.taps[0][FORWARD];
        for (pair, [level, slope]) in state.iter_mut().enumerate() {
            let merge = &self.merges[direction][pair];
            *slope = taps[4 * pair + 1].mul_add(*slope, dot(merge.into_slope, input)) - *level;
            *level = taps[4 * pair].mul_add(*slope, *level + dot(merge.into_level, input));
        }
    }
}

#[inline(always)]
fn dot<S: Simd, V: SimdFloat<S>>(a: [V; 2], b: [V; 2]) -> V {
    a[0].mul_add(b[0], a[1] * b[1])
}
