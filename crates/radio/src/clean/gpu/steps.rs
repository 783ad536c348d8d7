//! The minor cycle. The peak and the count of steps live on the device, so launches are queued in
//! batches, and those after the last step do nothing.

use bytemuck::{Pod, Zeroable};
use lumex_base::{Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr, Span};
use lumex_kernels::radio::MINOR_CYCLE;

use crate::clean::{Rule, Sizes};

/// As in `minor_cycle.cu`.
const THREADS: usize = 256;
const TILE_COLUMN_BYTES: usize = 64;
const LONG_LIST_BLOCK: usize = 4 * THREADS;
const SHORT_LIST_THREADS: usize = 1024;
const SHORT_LIST: usize = 8 * SHORT_LIST_THREADS;

/// Batches double from the first size, so that few launches are wasted, up to some tens of
/// milliseconds of work.
const FIRST_BATCH: usize = 16;
const LONGEST_BATCH: usize = 1024;
const BATCH_PIXELS: usize = 1 << 32;

/// What steps work on.
#[derive(Clone, Copy)]
pub struct Images<'a, T> {
    pub sizes: Sizes,
    pub model: Span<'a, T>,
    pub residual: Span<'a, T>,
    pub psf: Span<'a, T>,
    pub mask: Option<Span<'a, u8>>,
}

impl<T> Images<'_, T> {
    pub(super) fn mask_ptr(&self) -> Ptr<u8> {
        self.mask.map_or(Ptr::NULL, Span::ptr)
    }
}

#[derive(Clone, Copy)]
pub struct List<'a, T> {
    pub values: Span<'a, T>,
    pub pixels: Span<'a, u32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Progress {
    peak: f64,
    steps: u64,
    pixel: u32,
    finished_blocks: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Step<T> {
    residual: Ptr<T>,
    model: Ptr<T>,
    psf: Ptr<T>,
    mask: Ptr<u8>,
    progress: Ptr<Progress>,
    block_values: Ptr<T>,
    block_pixels: Ptr<u32>,
    list_values: Ptr<T>,
    list_pixels: Ptr<u32>,
    list_length: usize,
    size: [u32; 2],
    psf_size: [u32; 2],
    steps: u32,
    is_backwards: u32,
    gain: T,
    floor: T,
    ceiling: T,
}

pub struct Stepper<'a, T> {
    gpu: &'a Gpu,
    images: Images<'a, T>,
    tiles: usize,
    progress: Buffer<Progress>,
    block_values: Buffer<T>,
    block_pixels: Buffer<u32>,
}

impl<'a, T: Real> Stepper<'a, T> {
    pub fn new(gpu: &'a Gpu, images: Images<'a, T>) -> Result<Self> {
        let [width, height] = images.sizes.image;
        let tiles = width.div_ceil(THREADS) * height.div_ceil(TILE_COLUMN_BYTES / size_of::<T>());
        let blocks = tiles.max(images.sizes.pixels().div_ceil(LONG_LIST_BLOCK));
        Ok(Self {
            gpu,
            images,
            tiles,
            progress: gpu.allocate(1)?,
            block_values: gpu.allocate(blocks)?,
            block_pixels: gpu.allocate(blocks)?,
        })
    }

    /// Queues a search of the whole residual, from which steps are counted.
    pub fn queue_survey(&self) -> Result<()> {
        self.gpu.clear(self.progress.all())?;
        let rule = Rule {
            gain: 0.0,
            floor: 0.0,
            ceiling: 0.0,
        };
        self.launch(
            "step_image",
            self.tiles,
            THREADS,
            [self.arguments(rule, None)],
        )
    }

    pub fn queue_steps(&self, rule: Rule, list: Option<List<T>>, count: usize) -> Result<()> {
        let arguments = self.arguments(rule, list);
        let one_by_one = (0..count).map(|step| Step {
            steps: 1,
            is_backwards: u32::from(step % 2 == 0),
            ..arguments
        });
        match list.map(|list| list.values.len()) {
            None => self.launch("step_image", self.tiles, THREADS, one_by_one),
            Some(0..=SHORT_LIST) => {
                let steps = count as u32;
                let together = [Step { steps, ..arguments }];
                self.launch("step_short_list", 1, SHORT_LIST_THREADS, together)
            }
            Some(length) => {
                let blocks = length.div_ceil(LONG_LIST_BLOCK);
                self.launch("step_long_list", blocks, THREADS, one_by_one)
            }
        }
    }

    /// The magnitude of the peak, once the queue is done.
    pub fn peak(&self) -> Result<f64> {
        Ok(self.progress()?.peak.abs())
    }

    /// Takes steps after a survey, and returns their number.
    pub fn run(
        &self,
        rule: Rule,
        list: Option<List<T>>,
        most: usize,
        monitor: &Monitor,
    ) -> Result<usize> {
        let pixels = list.map_or(self.images.sizes.pixels(), |list| list.values.len());
        let longest = (BATCH_PIXELS / pixels.max(1)).min(LONGEST_BATCH);
        let mut batch = match list {
            Some(_) if pixels <= SHORT_LIST => longest,
            _ => FIRST_BATCH.min(longest),
        };
        let mut queued = 0;
        loop {
            let count = batch.min(most - queued);
            self.queue_steps(rule, list, count)?;
            queued += count;
            let taken = self.progress()?.steps as usize;
            monitor.check()?;
            if taken < queued || taken == most {
                return Ok(taken);
            }
            batch = longest.min(2 * batch);
        }
    }

    fn progress(&self) -> Result<Progress> {
        let mut progress = [Progress::zeroed()];
        self.gpu.download(self.progress.all(), &mut progress)?;
        Ok(progress[0])
    }

    fn arguments(&self, rule: Rule, list: Option<List<T>>) -> Step<T> {
        let images = self.images;
        Step {
            residual: images.residual.ptr(),
            model: images.model.ptr(),
            psf: images.psf.ptr(),
            mask: images.mask_ptr(),
            progress: self.progress.ptr(),
            block_values: self.block_values.ptr(),
            block_pixels: self.block_pixels.ptr(),
            list_values: list.map_or(Ptr::NULL, |list| list.values.ptr()),
            list_pixels: list.map_or(Ptr::NULL, |list| list.pixels.ptr()),
            list_length: list.map_or(0, |list| list.values.len()),
            size: images.sizes.image.map(|side| side as u32),
            psf_size: images.sizes.psf.map(|side| side as u32),
            steps: 0,
            is_backwards: 0,
            gain: T::from_double(rule.gain),
            floor: T::from_double(rule.floor),
            ceiling: T::from_double(rule.ceiling),
        }
    }

    fn launch(
        &self,
        name: &str,
        blocks: usize,
        threads: usize,
        launches: impl IntoIterator<Item = Step<T>>,
    ) -> Result<()> {
        let kernel = self.gpu.kernel_in::<T>(&MINOR_CYCLE, name)?;
        let shape = Launch {
            blocks,
            threads_per_block: threads as u32,
        };
        (launches.into_iter()).try_for_each(|arguments| kernel.launch(shape, &arguments))
    }
}

/// Queues a search and then `steps` of Högbom's steps, on images that are on the device.
pub fn run_resident<T: Real>(gpu: &Gpu, images: Images<T>, gain: f64, steps: usize) -> Result<()> {
    let rule = Rule {
        gain,
        floor: 0.0,
        ceiling: f64::INFINITY,
    };
    let stepper = Stepper::new(gpu, images)?;
    stepper.queue_survey()?;
    stepper.queue_steps(rule, None, steps)
}
