//! Summing the absolute responses of an image's threshold planes on the CPU.
//!
//! Each vector lane has one threshold, so nothing needs transposing. For each group of thresholds,
//! a first stage runs along the rows and notes the sweeps' states at the edges of narrow strips of
//! columns. Then each strip is finished on its own, in cache: along its short rows from those
//! states, and then down its columns.

use std::array::from_fn;

use fearless_simd::{Simd, SimdBase};
use lumex_base::{FlushToZero, MOST_LANES, Monitor, Real, Result, memory, threads};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use crate::bins::{BinnedImage, Level};
use crate::lines::{BACKWARD, FORWARD, STATES};

/// Strips are this wide, or a multiple of it where their edge states would take too much memory.
const STRIP_STEP: usize = 16;
const EDGE_BYTES: usize = 400 << 20;
/// Fewer threads finish strips if their scratch space would exceed this.
const SCRATCH_BYTES: usize = 400 << 20;
/// Rows that a thread takes at a time.
const ROW_BATCH: usize = 8;
/// Lines swept together, so that one fills the other's waits and both share each load of a tap.
const ABREAST: usize = 2;

pub type Vector<T, S> = <T as Real>::Vector<S>;
/// The state of `N` fourth-order sweeps that run together.
pub type State<V, const N: usize> = [[V; 4]; N];
/// The states in which the two sweeps enter one strip, for each row of a batch.
type Edges<V, const N: usize> = [[State<V, N>; 2]; ROW_BATCH];

/// A filter that makes two images by sweeps along the rows, and merges them into the response by
/// sweeps along the columns. As in [`crate::lines`], a forward sweep advances before its output is
/// read and a backward sweep after; both start steady at the border's value.
pub trait PlaneFilter<V, const N: usize>: Sync {
    fn row_steady(&self, direction: usize, sample: V) -> State<V, N>;
    fn row_advance(&self, direction: usize, state: &mut State<V, N>, sample: V);
    fn row_output(&self, direction: usize, state: &State<V, N>, sums: [V; 2]) -> [V; 2];

    fn column_steady(&self, direction: usize, samples: [V; 2]) -> State<V, N>;
    fn column_advance(&self, direction: usize, state: &mut State<V, N>, samples: [V; 2]);
    fn column_output(&self, direction: usize, state: &State<V, N>) -> V;
}

/// One sweep's state as a [`crate::lines::Recurrence`] takes it; the last values are never read.
#[inline(always)]
pub fn widened<V: Copy>([a, b, c, d]: [V; 4]) -> [V; STATES] {
    [a, b, c, d, a, a]
}

/// An image that is not empty, with the space to filter its planes.
pub struct Planes<'a, T: Real, S: Simd, const N: usize> {
    simd: S,
    image: &'a BinnedImage,
    monitor: &'a Monitor,
    /// Each channel's bins, row after row.
    rows: Vec<Vec<u8>>,
    strip_width: usize,
    /// Those of every strip, batch after batch.
    edges: Vec<Edges<Vector<T, S>, N>>,
    /// One for each thread that finishes strips.
    scratch: Vec<Scratch<Vector<T, S>>>,
}

struct Scratch<V> {
    /// The strip after the row sweeps, column after column.
    halfway: Vec<[V; 2]>,
    /// The backward sweep's share of some rows, and of some columns.
    rows: Vec<[[V; 2]; ABREAST]>,
    columns: Vec<[V; ABREAST]>,
}

impl<'a, T: Real, S: Simd, const N: usize> Planes<'a, T, S, N> {
    pub fn new(simd: S, image: &'a BinnedImage, monitor: &'a Monitor) -> Result<Self> {
        let (height, width) = (image.height, image.width);
        let zero: Vector<T, S> = SimdBase::splat(simd, T::zero());
        let edge = [[[zero; 4]; N]; 2];
        let narrowest = (image.pixels() * size_of_val(&edge)).div_ceil(EDGE_BYTES);
        let strip_width = narrowest.next_multiple_of(STRIP_STEP).min(width);
        let strips = width.div_ceil(strip_width);

        let halfway_length = column_pitch(height) * strip_width;
        let affordable = SCRATCH_BYTES / (halfway_length * 2 * size_of_val(&zero));
        let workers = affordable.clamp(1, strips.min(rayon::current_num_threads()));
        let scratch = (0..workers).into_par_iter().map(|_| {
            Ok(Scratch {
                halfway: memory::filled(halfway_length, [zero; 2])?,
                rows: memory::filled(strip_width, [[zero; 2]; ABREAST])?,
                columns: memory::filled(height, [zero; ABREAST])?,
            })
        });
        let rows = (image.channels.iter()).map(|channel| row_major(&channel.bins, height, width));
        Ok(Self {
            simd,
            image,
            monitor,
            rows: rows.collect::<Result<_>>()?,
            strip_width,
            edges: memory::filled(height.div_ceil(ROW_BATCH) * strips, [edge; ROW_BATCH])?,
            scratch: scratch.collect::<Result<_>>()?,
        })
    }

    /// Adds `factor` times every plane's absolute response to `sums` (height × width). Reports one
    /// unit of progress for each pixel of each plane.
    pub fn add_responses(
        &mut self,
        filter: &impl PlaneFilter<Vector<T, S>, N>,
        factor: f64,
        sums: &mut [T],
    ) -> Result<()> {
        let (simd, monitor, strip_width) = (self.simd, self.monitor, self.strip_width);
        let (height, width) = (self.image.height, self.image.width);
        let strips = width.div_ceil(strip_width);
        for (channel, rows) in self.image.channels.iter().zip(&self.rows) {
            for levels in channel.levels.chunks(<Vector<T, S>>::LEN) {
                let group = Group::new(simd, filter, levels, factor);

                let note_edges = |(edges, rows): (&mut [_], &[u8])| {
                    let _fast_decay = FlushToZero::enable();
                    simd.vectorize(
                        #[inline(always)]
                        || group.note_edges(rows, width, strip_width, edges),
                    );
                    monitor.check()
                };
                let edges = self.edges.par_chunks_mut(strips);
                edges
                    .zip(rows.par_chunks(ROW_BATCH * width))
                    .try_for_each(note_edges)?;

                let finish_strip = |scratch: &mut _, (strip, sums): (usize, &mut [T])| {
                    let _fast_decay = FlushToZero::enable();
                    let columns = strip * strip_width..width.min((strip + 1) * strip_width);
                    let row = |row: usize| {
                        let edges = &self.edges[row / ROW_BATCH * strips + strip];
                        (
                            &rows[row * width..][columns.clone()],
                            &edges[row % ROW_BATCH],
                        )
                    };
                    simd.vectorize(
                        #[inline(always)]
                        || {
                            group.sweep_rows(row, scratch);
                            group.sweep_columns(scratch, sums);
                        },
                    );
                    monitor.advance(sums.len() * levels.len())
                };
                let queue = sums.chunks_mut(height * strip_width).enumerate();
                threads::share(queue, &mut self.scratch, finish_strip)?;
            }
        }
        Ok(())
    }
}

/// An odd pitch spreads the columns of a strip over the cache's sets.
fn column_pitch(height: usize) -> usize {
    height.next_multiple_of(ABREAST) + 1
}

fn row_major(columns: &[u8], height: usize, width: usize) -> Result<Vec<u8>> {
    const BAND: usize = 64;
    let mut rows = memory::zeroed(columns.len())?;
    let source = ArrayView2::from_shape((width, height), columns).expect("one bin a pixel");
    let mut target = ArrayViewMut2::from_shape((height, width), &mut rows).expect("the same size");
    let bands = target.axis_chunks_iter_mut(Axis(0), BAND).into_par_iter();
    let bands = bands.zip(source.axis_chunks_iter(Axis(1), BAND));
    bands.for_each(|(mut to, from)| to.assign(&from.t()));
    Ok(rows)
}

/// As many thresholds as a vector has lanes.
struct Group<'a, T: Real, S: Simd, F, const N: usize> {
    simd: S,
    filter: &'a F,
    /// The value of each threshold's plane at a pixel, by the pixel's bin.
    planes: [Vector<T, S>; 256],
    weights: Vector<T, S>,
    zero: Vector<T, S>,
}

impl<'a, T: Real, S: Simd, F: PlaneFilter<Vector<T, S>, N>, const N: usize> Group<'a, T, S, F, N> {
    fn new(simd: S, filter: &'a F, levels: &[Level], factor: f64) -> Self {
        let of_levels = |value: &dyn Fn(&Level) -> f64| {
            let lane = |lane| T::from_double(levels.get(lane).map_or(0.0, value));
            SimdBase::from_fn(simd, lane)
        };
        Self {
            simd,
            filter,
            planes: from_fn(|bin| of_levels(&|level| f64::from(bin <= level.bin.into()))),
            weights: of_levels(&|level| f64::from(level.repeats) * factor),
            zero: of_levels(&|_| 0.0),
        }
    }

    #[inline(always)]
    fn sample(&self, bin: u8) -> Vector<T, S> {
        self.planes[usize::from(bin)]
    }

    /// Fills the edges of every strip for one batch of rows.
    #[inline(always)]
    fn note_edges(
        &self,
        rows: &[u8],
        width: usize,
        strip_width: usize,
        edges: &mut [Edges<Vector<T, S>, N>],
    ) {
        let (filter, last) = (self.filter, edges.len() - 1);
        for (index, row) in rows.chunks(width).enumerate() {
            let mut forward = filter.row_steady(FORWARD, self.sample(row[0]));
            let mut backward = filter.row_steady(BACKWARD, self.sample(row[width - 1]));
            let (whole, partial) = row.split_at(last * strip_width);
            edges[last][index][BACKWARD] = backward;
            for &bin in partial.iter().rev() {
                filter.row_advance(BACKWARD, &mut backward, self.sample(bin));
            }
            let strips = whole
                .chunks_exact(strip_width)
                .zip(whole.rchunks_exact(strip_width));
            for (strip, (left, right)) in strips.enumerate() {
                edges[strip][index][FORWARD] = forward;
                edges[last - 1 - strip][index][BACKWARD] = backward;
                for (&left, &right) in left.iter().zip(right.iter().rev()) {
                    filter.row_advance(FORWARD, &mut forward, self.sample(left));
                    filter.row_advance(BACKWARD, &mut backward, self.sample(right));
                }
            }
            edges[last][index][FORWARD] = forward;
        }
    }

    /// Fills `scratch.halfway`. `row` gives the bins and the entry states of a row of the strip.
    #[inline(always)]
    fn sweep_rows<'r>(
        &self,
        row: impl Fn(usize) -> (&'r [u8], &'r [State<Vector<T, S>, N>; 2]),
        scratch: &mut Scratch<Vector<T, S>>,
    ) {
        let (filter, height) = (self.filter, scratch.columns.len());
        for top in (0..height).step_by(ABREAST) {
            // A last row without a partner is swept twice; the pitch leaves room for that.
            let [(upper, upper_edge), (lower, lower_edge)] =
                [row(top), row((top + 1).min(height - 1))];
            let bins = upper.iter().zip(lower);
            let shares = &mut scratch.rows[..upper.len()];
            let mut states = [upper_edge[BACKWARD], lower_edge[BACKWARD]];
            for ((&upper, &lower), shares) in bins.clone().zip(shares.iter_mut()).rev() {
                *shares = [
                    filter.row_output(BACKWARD, &states[0], [self.zero; 2]),
                    filter.row_output(BACKWARD, &states[1], [self.zero; 2]),
                ];
                filter.row_advance(BACKWARD, &mut states[0], self.sample(upper));
                filter.row_advance(BACKWARD, &mut states[1], self.sample(lower));
            }
            let mut states = [upper_edge[FORWARD], lower_edge[FORWARD]];
            let columns = scratch.halfway.chunks_exact_mut(column_pitch(height));
            for (((&upper, &lower), shares), column) in bins.zip(shares.iter()).zip(columns) {
                filter.row_advance(FORWARD, &mut states[0], self.sample(upper));
                filter.row_advance(FORWARD, &mut states[1], self.sample(lower));
                column[top..top + ABREAST].copy_from_slice(&[
                    filter.row_output(FORWARD, &states[0], shares[0]),
                    filter.row_output(FORWARD, &states[1], shares[1]),
                ]);
            }
        }
    }

    /// Adds the responses to the sums of one strip.
    #[inline(always)]
    fn sweep_columns(&self, scratch: &mut Scratch<Vector<T, S>>, sums: &mut [T]) {
        let (filter, height) = (self.filter, scratch.columns.len());
        let (pitch, shares) = (column_pitch(height), &mut scratch.columns[..]);
        let pairs = scratch.halfway.chunks(ABREAST * pitch);
        for (pair, sums) in pairs.zip(sums.chunks_mut(ABREAST * height)) {
            let (left, right) = (&pair[..height], &pair[pair.len() - pitch..][..height]);
            let samples = left.iter().zip(right);
            let mut states = [
                filter.column_steady(BACKWARD, left[height - 1]),
                filter.column_steady(BACKWARD, right[height - 1]),
            ];
            for ((&left, &right), shares) in samples.clone().zip(shares.iter_mut()).rev() {
                *shares = [
                    filter.column_output(BACKWARD, &states[0]),
                    filter.column_output(BACKWARD, &states[1]),
                ];
                filter.column_advance(BACKWARD, &mut states[0], left);
                filter.column_advance(BACKWARD, &mut states[1], right);
            }
            let mut states = [
                filter.column_steady(FORWARD, left[0]),
                filter.column_steady(FORWARD, right[0]),
            ];
            for ((&left, &right), shares) in samples.zip(shares.iter_mut()) {
                filter.column_advance(FORWARD, &mut states[0], left);
                filter.column_advance(FORWARD, &mut states[1], right);
                shares[0] += filter.column_output(FORWARD, &states[0]);
                shares[1] += filter.column_output(FORWARD, &states[1]);
            }
            for (k, sums) in sums.chunks_mut(height).enumerate() {
                self.add_magnitudes(shares, k, sums);
            }
        }
    }

    /// Sums over the lanes, for as many pixels at a time as a vector has lanes.
    #[inline(always)]
    fn add_magnitudes(&self, responses: &[[Vector<T, S>; ABREAST]], column: usize, sums: &mut [T]) {
        let lanes = <Vector<T, S>>::LEN;
        let (mut blocks, mut sums) = (responses.chunks_exact(lanes), sums.chunks_exact_mut(lanes));
        for (block, sums) in blocks.by_ref().zip(sums.by_ref()) {
            let mut partial = [self.zero; 2 * MOST_LANES];
            for k in 0..lanes {
                partial[k] = block[k][column].abs() * self.weights;
            }
            // Each step adds neighbouring lanes of two vectors, so the last has one pixel to a lane.
            for k in 0..lanes - 1 {
                let (even, odd) = partial[2 * k].deinterleave(partial[2 * k + 1]);
                partial[lanes + k] = even + odd;
            }
            (partial[2 * lanes - 2] + <Vector<T, S>>::from_slice(self.simd, sums))
                .store_slice(sums);
        }
        for (responses, sum) in blocks.remainder().iter().zip(sums.into_remainder()) {
            *sum += (responses[column].abs() * self.weights).reduce_sum();
        }
    }
}
