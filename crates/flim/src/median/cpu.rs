//! The CPU back end: a sorting network orders the windows of a run of pixels, one to a lane.
//!
//! NaN is sorted as infinity, and each lane then picks the middle of the numbers that it had.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Elements, MOST_LANES, Monitor, Real, Result, threads};

use super::network::sorting_network;
use super::{LARGEST_SIZE, Median};

/// Several vectors at a time hide the latency of each exchange.
const VECTORS: usize = 4;
const LONGEST_RUN: usize = VECTORS * MOST_LANES;
/// The neighbours that one task visits.
const TASK_NEIGHBOURS: usize = 1 << 17;

/// One value for each pixel of a run along a column.
type Run<T, S> = [<T as Real>::Vector<S>; VECTORS];

pub fn filter<T: Real>(
    plan: &Median,
    input: Elements,
    result: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    dispatch!(Level::new(), simd => filter_with(simd, plan, input, result, monitor))
}

fn filter_with<T: Real, S: Simd>(
    simd: S,
    plan: &Median,
    input: Elements,
    result: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let neighbours = plan.size * plan.size;
    let network = sorting_network(neighbours);
    let task_length = (TASK_NEIGHBOURS / neighbours).next_multiple_of(LONGEST_RUN);
    let windows = vec![[T::Vector::splat(simd, T::zero()); VECTORS]; neighbours];
    let mut workers = vec![windows; rayon::current_num_threads()];
    plan.alternate(input, result, |source, target| {
        let tasks = target.chunks_mut(task_length).enumerate();
        threads::share(tasks, &mut workers, |windows, (task, target)| {
            let first = task * task_length;
            simd.vectorize(
                #[inline(always)]
                || filter_pixels(simd, plan, &network, source, first, target, windows),
            );
            monitor.advance(target.len())
        })
    })
}

/// Fills `target`, which starts at pixel `first` of the stack of planes.
#[inline(always)]
fn filter_pixels<T: Real, S: Simd>(
    simd: S,
    plan: &Median,
    network: &[[usize; 2]],
    source: &[T],
    first: usize,
    target: &mut [T],
    windows: &mut [Run<T, S>],
) {
    let (lanes, plane_length) = (T::Vector::<S>::LEN, plan.rows * plan.columns);
    let (mut medians, mut done) = ([T::zero(); LONGEST_RUN], 0);
    while done < target.len() {
        let pixel = first + done;
        let in_plane = pixel % plane_length;
        let (row, column) = (in_plane % plan.rows, in_plane / plan.rows);
        let plane = &source[pixel - in_plane..];
        let numbers = gather(simd, plan, plane, [row, column], windows);
        for &[low, high] in network {
            let (a, b) = (windows[low], windows[high]);
            for k in 0..VECTORS {
                windows[low][k] = a[k].min(b[k]);
                windows[high][k] = a[k].max(b[k]);
            }
        }
        for (k, part) in medians.chunks_exact_mut(lanes).take(VECTORS).enumerate() {
            middle::<T, S>(simd, windows, k, numbers[k]).store_slice(part);
        }
        let length = (VECTORS * lanes).min(plan.rows - row);
        let results = target[done..].iter_mut().zip(&medians[..length]);
        for ((result, &median), &own) in results.zip(&source[pixel..]) {
            *result = if own.is_nan() { own } else { median };
        }
        done += length;
    }
}

/// Fills the windows of the run that starts at a pixel, and returns how many numbers each has.
#[inline(always)]
fn gather<T: Real, S: Simd>(
    simd: S,
    plan: &Median,
    plane: &[T],
    [row, column]: [usize; 2],
    windows: &mut [Run<T, S>],
) -> Run<T, S> {
    let (lanes, radius) = (T::Vector::<S>::LEN, plan.size / 2);
    let span = VECTORS * lanes + 2 * radius;
    let within = |shifted: usize, length: usize| shifted.saturating_sub(radius).min(length - 1);
    let infinity = T::Vector::splat(simd, T::infinity());
    let mut numbers = [T::Vector::splat(simd, T::zero()); VECTORS];
    let mut padded = [T::zero(); LONGEST_RUN + LARGEST_SIZE];
    for (across, windows) in windows.chunks_mut(plan.size).enumerate() {
        let line = &plane[within(column + across, plan.columns) * plan.rows..][..plan.rows];
        let strip = if row >= radius && row - radius + span <= plan.rows {
            &line[row - radius..]
        } else {
            for (down, value) in padded[..span].iter_mut().enumerate() {
                *value = line[within(row + down, plan.rows)];
            }
            &padded[..]
        };
        for (down, window) in windows.iter_mut().enumerate() {
            let run = &strip[down..][..VECTORS * lanes];
            for k in 0..VECTORS {
                let values = T::Vector::from_slice(simd, &run[k * lanes..][..lanes]);
                window[k] = values.is_nan().select(infinity, values);
                numbers[k] = values.is_nan().select(numbers[k], numbers[k] + T::one());
            }
        }
    }
    numbers
}

/// The median of the first `numbers` of each sorted window in vector `k`.
#[inline(always)]
fn middle<T: Real, S: Simd>(
    simd: S,
    windows: &[Run<T, S>],
    k: usize,
    numbers: T::Vector<S>,
) -> T::Vector<S> {
    let (mut lower, mut upper) = (windows[0][k], windows[0][k]);
    let mut twice_rank = T::Vector::splat(simd, T::zero());
    for window in &windows[1..=windows.len() / 2] {
        twice_rank += T::from_double(2.0);
        lower = numbers.simd_gt(twice_rank).select(window[k], lower);
        upper = numbers.simd_ge(twice_rank).select(window[k], upper);
    }
    let half = T::from_double(0.5);
    (lower.simd_eq(upper)).select(lower, lower * half + upper * half)
}
