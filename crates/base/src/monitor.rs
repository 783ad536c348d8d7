//! The line between a running operation and whoever waits for it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::threads::lock;
use crate::{Error, Result, cancellation};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    /// `lumex:<domain>:<reason>`: one for each cause, whichever function meets it.
    pub identifier: &'static str,
    pub message: String,
    /// Whether it is about the machine rather than the call, so that once is enough.
    pub once: bool,
}

impl Warning {
    /// One about a call, which is given every time.
    pub fn new(identifier: &'static str, message: impl Into<String>) -> Self {
        Self {
            identifier,
            message: message.into(),
            once: false,
        }
    }
}

/// Where an operation ran.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Cpu,
    /// A GPU's number, from 1.
    Gpu(usize),
}

/// Carries progress and warnings out of an operation, and a request to stop into it.
#[derive(Debug, Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
    placement: Mutex<Option<Placement>>,
    warnings: Mutex<Vec<Warning>>,
}

impl Monitor {
    /// Starts counting towards `total` units of work.
    pub fn begin(&self, total: usize) {
        self.done.store(0, Relaxed);
        self.total.store(total as u64, Relaxed);
    }

    /// Counts finished work, and fails if the operation should stop. Call it every few
    /// milliseconds of work.
    pub fn advance(&self, units: usize) -> Result<()> {
        self.done.fetch_add(units as u64, Relaxed);
        self.check()
    }

    /// Fails if the operation should stop.
    pub fn check(&self) -> Result<()> {
        match self.cancelled.load(Relaxed) {
            true => Err(Error::Interrupted),
            false => cancellation::check(),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn fraction_done(&self) -> f64 {
        let total = self.total.load(Relaxed).max(1);
        self.done.load(Relaxed).min(total) as f64 / total as f64
    }

    pub fn place(&self, placement: Placement) {
        *lock(&self.placement) = Some(placement);
    }

    pub fn placement(&self) -> Option<Placement> {
        *lock(&self.placement)
    }

    pub fn warn(&self, warning: Warning) {
        lock(&self.warnings).push(warning);
    }

    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut lock(&self.warnings))
    }
}
