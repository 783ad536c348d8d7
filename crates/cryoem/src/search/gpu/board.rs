//! What stays on the GPU throughout a search: the tiles' spectra, and their tally.

use lumex_base::{Monitor, Real, Result, memory};
use lumex_gpu::{Buffer, Direction, Gpu, Launch, Ptr, Span};
use lumex_kernels::cryoem::TILES;
use num_complex::Complex;

use super::tiling::{Order, Tile, Tiling};
use crate::search::correlation::{Field, Tally};
use crate::transposition::transpose;

pub const THREADS: u32 = 256;

/// The kernels' `Tally`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TallyView<T> {
    best: Ptr<T>,
    slot: Ptr<u32>,
    squares: Ptr<f64>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Cutting<T> {
    image: Ptr<T>,
    tile: Ptr<Complex<T>>,
    size: [i32; 2],
    length: [i32; 2],
    start: [i32; 2],
    reach: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Arranging<T> {
    natural: Ptr<Complex<T>>,
    arranged: Ptr<Complex<T>>,
    count: i64,
    order: Order,
    scale: f64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Clearing<T> {
    tally: TallyView<T>,
    count: i64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Gathering<T> {
    tally: TallyView<T>,
    natural: TallyView<T>,
    counts: [i32; 2],
    step: i32,
    columns: i32,
    length: i32,
    order: Order,
}

struct Counters<T> {
    best: Buffer<T>,
    slot: Buffer<u32>,
    squares: Buffer<f64>,
}

impl<T: Real> Counters<T> {
    const BYTES_EACH: usize = size_of::<T>() + 12;

    fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        Ok(Self {
            best: gpu.allocate(count)?,
            slot: gpu.allocate(count)?,
            squares: gpu.allocate(count)?,
        })
    }

    fn starting_at(&self, first: usize) -> TallyView<T> {
        TallyView {
            best: self.best.span(first..first).ptr(),
            slot: self.slot.span(first..first).ptr(),
            squares: self.squares.span(first..first).ptr(),
        }
    }
}

/// Transforms a plane, whose lines have the first length, into its transpose.
pub fn transform_plane<T: Real>(
    gpu: &Gpu,
    [from, to]: [Span<Complex<T>>; 2],
    lengths: [usize; 2],
    direction: Direction,
) -> Result<()> {
    gpu.transform(from, lengths[0], direction)?;
    transpose(gpu, from, to, lengths)?;
    gpu.transform(to, lengths[1], direction)
}

pub struct Board<'a, T> {
    pub gpu: &'a Gpu,
    pub tiling: Tiling,
    pub width: usize,
    /// For each tile and ky, the values of kx in the order of the lines along x.
    spectra: Buffer<Complex<T>>,
    counters: Counters<T>,
}

impl<'a, T: Real> Board<'a, T> {
    /// The bytes that it holds, and the most that it needs besides while no batch is running.
    pub fn bytes(tiling: Tiling, frequencies: usize, field: &Field<T>) -> [usize; 2] {
        let complex = size_of::<Complex<T>>();
        let spectrum = frequencies * tiling.x.line.length * complex;
        let held = tiling.count() * (spectrum + tiling.places() * Counters::<T>::BYTES_EACH);
        let rows = (tiling.y.step + field.width) * field.size[0] * size_of::<T>();
        let gathered = tiling.x.centres * tiling.y.step * Counters::<T>::BYTES_EACH;
        [held, (rows + 2 * tiling.plane() * complex).max(gathered)]
    }

    /// Keeps the first `frequencies` of ky.
    pub fn new(
        gpu: &'a Gpu,
        field: &Field<T>,
        tiling: Tiling,
        frequencies: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let board = Self {
            gpu,
            tiling,
            width: field.width,
            spectra: gpu.allocate(tiling.count() * frequencies * tiling.x.line.length)?,
            counters: Counters::new(gpu, tiling.count() * tiling.places())?,
        };
        board.clear()?;
        let (reach, lengths) = (
            field.width / 2,
            [tiling.x.line.length, tiling.y.line.length],
        );
        let planes = [gpu.allocate(tiling.plane())?, gpu.allocate(tiling.plane())?];
        let rows = gpu.allocate((tiling.y.step + 2 * reach) * field.size[0])?;
        for tile in tiling.tiles() {
            let [xs, ys] = &tile.centres;
            let height = ys.len() + 2 * reach;
            if xs.start == 0 {
                let first = (field.centres[1].start + ys.start - reach) * field.size[0];
                let pixels = &field.image[first..][..height * field.size[0]];
                gpu.upload(pixels, rows.span(0..pixels.len()))?;
            }
            let cutting = Cutting {
                image: rows.ptr(),
                tile: planes[0].ptr(),
                size: [field.size[0], height].map(|n| n as i32),
                length: lengths.map(|n| n as i32),
                start: [field.centres[0].start + xs.start, reach].map(|n| n as i32),
                reach: reach as i32,
            };
            board.launch("cut_tile", tiling.plane(), &cutting)?;
            let both = planes.each_ref().map(Buffer::all);
            transform_plane(gpu, both, [lengths[1], lengths[0]], Direction::Forward)?;
            let spectrum = board.spectrum(&tile);
            let arranging = Arranging {
                natural: planes[1].ptr(),
                arranged: spectrum.ptr(),
                count: spectrum.len() as i64,
                order: tiling.x.line.order,
                scale: 1.0 / tiling.plane() as f64,
            };
            board.launch("arrange_spectrum", spectrum.len(), &arranging)?;
            monitor.check()?;
        }
        Ok(board)
    }

    pub fn launch<A: Copy>(&self, name: &str, threads: usize, arguments: &A) -> Result<()> {
        (self.gpu.kernel_in::<T>(&TILES, name)?)
            .launch(Launch::covering(threads, THREADS), arguments)
    }

    pub fn spectrum(&self, tile: &Tile) -> Span<'_, Complex<T>> {
        let length = self.spectra.all().len() / self.tiling.count();
        (self.spectra).span(tile.number * length..(tile.number + 1) * length)
    }

    pub fn tally(&self, tile: &Tile) -> TallyView<T> {
        self.counters
            .starting_at(tile.number * self.tiling.places())
    }

    fn clear(&self) -> Result<()> {
        let count = self.counters.best.all().len();
        let clearing = Clearing {
            tally: self.counters.starting_at(0),
            count: count as i64,
        };
        self.launch("clear_tally", count, &clearing)
    }

    pub fn take(&self, monitor: &Monitor) -> Result<Tally<T>> {
        let (Tiling { x, y }, gpu) = (self.tiling, self.gpu);
        let mut tally = Tally {
            best: memory::zeroed(x.centres * y.centres)?,
            slot: memory::zeroed(x.centres * y.centres)?,
            squares: memory::zeroed(x.centres * y.centres)?,
        };
        let natural = Counters::<T>::new(gpu, x.centres * y.step)?;
        for tile in self.tiling.tiles().step_by(x.count()) {
            let ys = &tile.centres[1];
            let (count, places) = (
                x.centres * ys.len(),
                x.centres * ys.start..x.centres * ys.end,
            );
            let gathering = Gathering {
                tally: self.tally(&tile),
                natural: natural.starting_at(0),
                counts: [x.centres as i32, ys.len() as i32],
                step: x.step as i32,
                columns: self.tiling.columns() as i32,
                length: y.line.length as i32,
                order: y.line.order,
            };
            self.launch("gather_tally", count, &gathering)?;
            gpu.download(natural.best.span(0..count), &mut tally.best[places.clone()])?;
            gpu.download(natural.slot.span(0..count), &mut tally.slot[places.clone()])?;
            gpu.download(natural.squares.span(0..count), &mut tally.squares[places])?;
            monitor.check()?;
        }
        self.clear()?;
        Ok(tally)
    }
}
