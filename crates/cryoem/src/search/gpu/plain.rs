//! Correlation by cuFFT's transforms of whole padded planes, which is the reference for the fused
//! kernels.

use lumex_base::{Real, Result};
use lumex_gpu::{Buffer, Direction, Launch, Ptr, Queue, Span, Work};
use lumex_kernels::cryoem::PLAIN;
use num_complex::Complex;

use super::board::{Board, THREADS, TallyView, transform_plane};
use super::tiling::{Axis, Line, Tiling};
use super::{Plan, pair_seconds};
use crate::search::correlation::{Batch, Field, Pairing};

const PLANES: usize = 3;
const SLOWNESS: f64 = 8.0;
const LAUNCHES_SECONDS: f64 = 40e-6;
const PAIRS: usize = 4;
const LONGEST: usize = 8192;

#[derive(Clone, Copy)]
#[repr(C)]
struct Padding<T> {
    templates: Ptr<T>,
    plane: Ptr<Complex<T>>,
    length: [i32; 2],
    width: i32,
    pairing: Pairing,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Multiplying<T> {
    tile: Ptr<Complex<T>>,
    pair: Ptr<Complex<T>>,
    product: Ptr<Complex<T>>,
    count: i64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Counting<T> {
    scores: Ptr<Complex<T>>,
    tally: TallyView<T>,
    count: i64,
    first_slot: u32,
    pairing: Pairing,
}

/// Ever smaller tiles.
pub fn plans<T: Real>(field: &Field<T>) -> Vec<Plan> {
    let plan = |window| {
        let [x, y] = field.counts().map(|centres| {
            let step = Axis::step(centres, field.width, window)?;
            // An odd count of centres has one more column.
            let line = Line::natural((step + field.width - 1).max(step.next_multiple_of(2)));
            Some(Axis {
                line,
                centres,
                step,
            })
        });
        let tiling = Tiling { x: x?, y: y? };
        Some(Plan {
            tiling,
            frequencies: tiling.y.line.length,
            is_fused: false,
            most_pairs: PAIRS,
            fixed_bytes: PLANES * tiling.plane() * size_of::<Complex<T>>(),
            pair_bytes: 0,
            pair_seconds: tiling.count() as f64 * seconds::<T>(tiling),
            batch_seconds: 0.0,
        })
    };
    let windows = (0..8).map(|halvings| (LONGEST >> halvings).min(field.most_tile));
    windows.filter_map(plan).collect()
}

fn seconds<T>(tiling: Tiling) -> f64 {
    LAUNCHES_SECONDS + SLOWNESS * pair_seconds::<T>(tiling.plane())
}

pub struct Plain<T>([Buffer<Complex<T>>; PLANES]);

impl<T: Real> Plain<T> {
    pub fn new(board: &Board<T>) -> Result<Self> {
        let plane = || board.gpu.allocate(board.tiling.plane());
        Ok(Self([plane()?, plane()?, plane()?]))
    }

    pub fn add(
        &self,
        board: &Board<T>,
        batch: &Batch,
        templates: Span<T>,
        queue: &Queue,
    ) -> Result<()> {
        let (gpu, tiling, pairing) = (board.gpu, board.tiling, batch.pairing);
        let kernel = |name| gpu.kernel_in::<T>(&PLAIN, name);
        let [scores, spectrum, product] = self.0.each_ref().map(Buffer::all);
        let [across, down] = [tiling.x.line.length, tiling.y.line.length];
        let plane = Launch::covering(tiling.plane(), THREADS);
        let pixels = pairing.templates() * board.width * board.width;
        for (index, pair) in batch.pairs.clone().enumerate() {
            let padding = Padding {
                templates: templates.span(index * pixels..(index + 1) * pixels).ptr(),
                plane: scores.ptr(),
                length: [across as i32, down as i32],
                width: board.width as i32,
                pairing,
            };
            kernel("pad_pair")?.launch(plane, &padding)?;
            transform_plane(gpu, [scores, spectrum], [down, across], Direction::Forward)?;
            for tile in tiling.tiles() {
                let multiplying = Multiplying {
                    tile: board.spectrum(&tile).ptr(),
                    pair: spectrum.ptr(),
                    product: product.ptr(),
                    count: tiling.plane() as i64,
                };
                kernel("multiply_planes")?.launch(plane, &multiplying)?;
                transform_plane(gpu, [product, scores], [across, down], Direction::Inverse)?;
                let counting = Counting {
                    scores: scores.ptr(),
                    tally: board.tally(&tile),
                    count: tiling.places() as i64,
                    first_slot: 2 * pair as u32,
                    pairing,
                };
                kernel("tally_plane")?
                    .launch(Launch::covering(tiling.places(), THREADS), &counting)?;
                queue.keep_pace(seconds::<T>(tiling) * Work::handicap::<T>())?;
                queue.monitor.check()?;
            }
        }
        Ok(())
    }
}
