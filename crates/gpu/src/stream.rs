//! Streams, and the events that order one after another.

use std::sync::Arc;

use cudarc::driver::result::stream::StreamKind;
use cudarc::driver::{result, sys};
use lumex_base::Result;

use crate::context::Context;
use crate::driver::During;

pub(crate) struct Stream {
    pub raw: sys::CUstream,
    context: Arc<Context>,
}

/// A point in a stream's work, which a transfer can wait for instead of for all of it.
pub struct Mark {
    raw: sys::CUevent,
    context: Arc<Context>,
}

// SAFETY: the driver lets any thread use streams and events, and several at once.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}
// SAFETY: as above.
unsafe impl Send for Mark {}
// SAFETY: as above.
unsafe impl Sync for Mark {}

impl Stream {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        context.bind()?;
        let raw = result::stream::create(StreamKind::NonBlocking).during("creating a stream")?;
        let context = Arc::clone(context);
        Ok(Self { raw, context })
    }

    /// Moves the mark to the end of the work queued so far.
    pub fn record(&self, mark: &Mark) -> Result<()> {
        // SAFETY: both handles live as long as their owners.
        unsafe { result::event::record(mark.raw, self.raw) }.during("ordering work")
    }

    /// Holds later work back until the mark is reached.
    pub fn wait_for(&self, mark: &Mark) -> Result<()> {
        let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: both handles live as long as their owners.
        unsafe { result::stream::wait_event(self.raw, mark.raw, flags) }.during("ordering work")
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the handle lives as long as its owner.
        unsafe { result::stream::synchronize(self.raw) }.during("queued work")
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the handle is ours and is not used again.
        (self.context).dispose(|| unsafe { result::stream::destroy(self.raw) });
    }
}

impl Mark {
    /// A mark that counts as reached until it is recorded.
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self> {
        context.bind()?;
        let flags = sys::CUevent_flags::CU_EVENT_DISABLE_TIMING;
        let raw = result::event::create(flags).during("creating an event")?;
        let context = Arc::clone(context);
        Ok(Self { raw, context })
    }

    /// Blocks until the mark is reached.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the handle lives as long as its owner.
        unsafe { result::event::synchronize(self.raw) }.during("queued work")
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        // SAFETY: the handle is ours and is not used again.
        (self.context).dispose(|| unsafe { result::event::destroy(self.raw) });
    }
}
