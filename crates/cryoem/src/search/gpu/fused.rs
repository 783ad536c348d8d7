//! Correlation in three passes of our own FFTs, which never touch the padding's zeros.
//!
//! The first transforms the templates' columns. The second does all that runs along x. The third
//! inverts along y and keeps the tally. Only the step from the second to the third takes a whole
//! tile through memory, and that traffic bounds the speed.

use lumex_base::{Real, Result};
use lumex_gpu::{Buffer, Gpu, Kernel, Launch, Ptr, Queue, Span, Work};
use lumex_kernels::Fatbin;
use lumex_kernels::cryoem::{FUSED_PRODUCT, FUSED_SCORES, FUSED_TEMPLATES};
use num_complex::Complex;

use super::board::{Board, TallyView};
use super::tiling::{Axis, Line, ROW, Tiling};
use super::{Plan, pair_seconds};
use crate::search::correlation::{Batch, Field, Pairing};

/// Each batch reads and writes the tally once, so long ones are quicker.
const MOST_PAIRS: usize = 64;
const MOST_BATCH_BYTES: usize = 4160 << 20;
/// A block of the second pass takes as many pairs as leave about so many blocks.
const PRODUCT_BLOCKS: usize = 4096;
/// As in `kernels/cryoem/search.cuh`.
const TOGETHER: usize = 16;

#[derive(Clone, Copy)]
#[repr(C)]
struct Columns<T> {
    templates: Ptr<T>,
    spectra: Ptr<Complex<T>>,
    width: i32,
    pitch: i32,
    radix: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Halfway<T> {
    values: Ptr<[Complex<T>; 2]>,
    pair_stride: i64,
    columns: i32,
    frequencies: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Product<T> {
    templates: Ptr<Complex<T>>,
    tile: Ptr<Complex<T>>,
    halfway: Halfway<T>,
    width: i32,
    pitch: i32,
    radix: i32,
    pairs: i32,
    pairs_each: i32,
    pairing: Pairing,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Scores<T> {
    halfway: Halfway<T>,
    tally: TallyView<T>,
    radix: i32,
    pairs: i32,
    first_slot: u32,
    pairing: Pairing,
}

/// For the twiddles and two padded lines.
fn lines_bytes<T>(line: Line) -> usize {
    (3 * line.threads() + (2 * (line.length + line.length / ROW)).next_multiple_of(16))
        * size_of::<Complex<T>>()
}

/// With a row of the tile's spectrum for each thread.
fn product_bytes<T>(line: Line) -> usize {
    lines_bytes::<T>(line) + ROW * line.threads() * size_of::<Complex<T>>()
}

/// With the next pair's two columns.
fn scores_bytes<T>(line: Line) -> usize {
    lines_bytes::<T>(line) + 2 * line.half() * size_of::<[Complex<T>; 2]>()
}

fn pitch(width: usize) -> usize {
    width.next_multiple_of(4)
}

fn halfway_length(tiling: Tiling) -> usize {
    tiling.columns().next_multiple_of(TOGETHER) * tiling.y.line.half()
}

/// A line's time as a count of values. Below a radix of 16 some threads have no row. Other blocks
/// make up for that, except beside the largest, where such threads cost `share` of their time.
fn work(line: Line, share: f64) -> usize {
    let share = if line.threads() == 256 { share } else { 0.125 };
    line.length + (share * (ROW * line.threads() - line.length) as f64) as usize
}

/// Every tiling whose kernels fit this much shared memory.
pub fn plans<T: Real>(field: &Field<T>, shared_bytes: usize) -> Vec<Plan> {
    let axes = |centres, bytes: fn(Line) -> usize| -> Vec<Axis> {
        let lines = Line::fused::<T>().filter(|&line| bytes(line) <= shared_bytes);
        (lines.filter_map(|line| {
            let step = Axis::step(centres, field.width, line.length.min(field.most_tile))?;
            Some(Axis {
                line,
                centres,
                step,
            })
        }))
        .collect()
    };
    let [across, down] = field.counts();
    let (xs, ys) = (
        axes(across, product_bytes::<T>),
        axes(down, scores_bytes::<T>),
    );
    let tilings = (xs.iter()).flat_map(|&x| ys.iter().map(move |&y| Tiling { x, y }));
    let plan = |tiling: Tiling| {
        let Tiling { x, y } = tiling;
        let values = halfway_length(tiling) + pitch(field.width) * y.line.half();
        let pair_bytes = values * size_of::<[Complex<T>; 2]>();
        let products = tiling.count() * y.line.half() * work(x.line, 0.66);
        let scores = y.count() * x.centres * work(y.line, 0.4);
        Plan {
            tiling,
            frequencies: y.line.half(),
            is_fused: true,
            most_pairs: (MOST_BATCH_BYTES / pair_bytes).clamp(1, MOST_PAIRS),
            fixed_bytes: 0,
            pair_bytes,
            pair_seconds: pair_seconds::<T>(products + scores / 2),
            batch_seconds: pair_seconds::<T>(scores) + tiling.count() as f64 * 20e-6,
        }
    };
    tilings.map(plan).collect()
}

pub struct Fused<'a, T> {
    kernels: [Kernel<'a>; 3],
    spectra: Buffer<Complex<T>>,
    halfway: Buffer<[Complex<T>; 2]>,
}

impl<'a, T: Real> Fused<'a, T> {
    pub fn new(gpu: &'a Gpu, tiling: Tiling, width: usize, pairs: usize) -> Result<Self> {
        let (x, y) = (tiling.x.line, tiling.y.line);
        let kernel = |fatbin: &Fatbin, name: &str, line: Line, bytes: usize| {
            let kernel = gpu.kernel_in::<T>(fatbin, &format!("{name}_{}", line.threads()))?;
            kernel.with_shared(bytes as u32)
        };
        Ok(Self {
            kernels: [
                kernel(
                    &FUSED_TEMPLATES,
                    "transform_columns",
                    y,
                    lines_bytes::<T>(y),
                )?,
                kernel(&FUSED_PRODUCT, "multiply_rows", x, product_bytes::<T>(x))?,
                kernel(&FUSED_SCORES, "score_columns", y, scores_bytes::<T>(y))?,
            ],
            spectra: gpu.allocate(2 * pairs * pitch(width) * y.half())?,
            halfway: gpu.allocate(pairs * halfway_length(tiling))?,
        })
    }

    pub fn add(
        &self,
        board: &Board<T>,
        batch: &Batch,
        templates: Span<T>,
        queue: &Queue,
    ) -> Result<()> {
        let [transform_columns, multiply_rows, score_columns] = &self.kernels;
        let (x, y) = (board.tiling.x.line, board.tiling.y.line);
        let (pairs, pairing, pitch) = (batch.pairs.len(), batch.pairing, pitch(board.width));
        let launch = |blocks, threads: usize| Launch {
            blocks,
            threads_per_block: threads as u32,
        };
        let columns = Columns {
            templates: templates.ptr(),
            spectra: self.spectra.ptr(),
            width: board.width as i32,
            pitch: pitch as i32,
            radix: y.order.radix,
        };
        let blocks = pairs * pairing.templates() * pitch / 4;
        transform_columns.launch(launch(blocks, 2 * y.threads()), &columns)?;

        let pairs_each = pairs.div_ceil(PRODUCT_BLOCKS.div_ceil(y.half()));
        for tile in board.tiling.tiles() {
            let columns = tile.centres[0].len().next_multiple_of(2);
            let halfway = Halfway {
                values: self.halfway.ptr(),
                pair_stride: halfway_length(board.tiling) as i64,
                columns: columns as i32,
                frequencies: y.half() as i32,
            };
            let product = Product {
                templates: self.spectra.ptr(),
                tile: board.spectrum(&tile).ptr(),
                halfway,
                width: board.width as i32,
                pitch: pitch as i32,
                radix: x.order.radix,
                pairs: pairs as i32,
                pairs_each: pairs_each as i32,
                pairing,
            };
            let blocks = y.half() * pairs.div_ceil(pairs_each);
            multiply_rows.launch(launch(blocks, x.threads()), &product)?;
            let scores = Scores {
                halfway,
                tally: board.tally(&tile),
                radix: y.order.radix,
                pairs: pairs as i32,
                first_slot: 2 * batch.pairs.start as u32,
                pairing,
            };
            score_columns.launch(launch(columns / 2, 2 * y.threads()), &scores)?;
            let seconds = pairs as f64 * pair_seconds::<T>(board.tiling.plane());
            queue.keep_pace(seconds * Work::handicap::<T>())?;
            queue.monitor.check()?;
        }
        Ok(())
    }
}
