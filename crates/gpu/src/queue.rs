//! Long work as short launches, with the host never far ahead of the device.

use std::cell::RefCell;
use std::collections::VecDeque;

use lumex_base::{Monitor, Result, pieces};

use crate::{Gpu, Kernel, Launch, Mark};

/// On an H100. The slowest cards take a hundred times as long in single, which still leaves a
/// launch below a display's watchdog.
const LAUNCH_SECONDS: f64 = 8e-3;
/// Fewer would leave part of a large device idle.
const LEAST_BLOCKS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Work {
    pub blocks: usize,
    pub threads_per_block: u32,
    /// An estimate for an H100.
    pub seconds: f64,
    /// What the monitor advances by.
    pub units: usize,
}

impl Work {
    pub fn slowed(self, factor: f64) -> Self {
        Self {
            seconds: self.seconds * factor,
            ..self
        }
    }

    /// Lengthens estimates in double, at which most cards are far slower than an H100.
    pub fn handicap<T>() -> f64 {
        if size_of::<T>() == 8 { 16.0 } else { 1.0 }
    }
}

pub struct Queue<'a> {
    pub gpu: &'a Gpu,
    pub monitor: &'a Monitor,
    /// The end and the estimated seconds of each launch that may still be running.
    running: RefCell<VecDeque<(Mark, f64)>>,
}

impl<'a> Queue<'a> {
    pub fn new(gpu: &'a Gpu, monitor: &'a Monitor) -> Self {
        Self {
            gpu,
            monitor,
            running: RefCell::default(),
        }
    }

    /// `arguments` gets the number of each launch's first block.
    pub fn launch<A: Copy>(
        &self,
        kernel: &Kernel,
        work: Work,
        arguments: impl Fn(u32) -> A,
    ) -> Result<()> {
        let launches = (work.seconds / LAUNCH_SECONDS).ceil() as usize;
        let length = work.blocks.div_ceil(launches.max(1)).max(LEAST_BLOCKS);
        let units_before =
            |block| (work.units as u128 * block as u128 / work.blocks as u128) as usize;
        for blocks in pieces(0..work.blocks, length) {
            let launch = Launch {
                blocks: blocks.len(),
                threads_per_block: work.threads_per_block,
            };
            let first = u32::try_from(blocks.start).expect("no device holds data for 2^32 blocks");
            kernel.launch(launch, &arguments(first))?;
            self.keep_pace(work.seconds * blocks.len() as f64 / work.blocks as f64)?;
            (self.monitor).advance(units_before(blocks.end) - units_before(blocks.start))?;
        }
        Ok(())
    }

    /// Follows work of about so many seconds. Leaves enough queued to hide the next upload, and
    /// little enough to stop soon.
    pub fn keep_pace(&self, seconds: f64) -> Result<()> {
        let mut running = self.running.borrow_mut();
        running.push_back((self.gpu.mark()?, seconds));
        while running.iter().skip(1).map(|launch| launch.1).sum::<f64>() > 2.0 * LAUNCH_SECONDS
            && let Some((end, _)) = running.pop_front()
        {
            end.wait()?;
        }
        Ok(())
    }
}
