//! Stops a call from, or in, places too deep to be handed a [`crate::Monitor`]: the allocator, and
//! the passes that convert, copy or zero whole arrays. A MEX file serves one call at a time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Error, Result};

static CANCELLED: AtomicBool = AtomicBool::new(false);

/// It stays set until the next call clears it.
pub fn set(is_cancelled: bool) {
    CANCELLED.store(is_cancelled, Relaxed);
}

/// Fails if the running call should stop.
pub(crate) fn check() -> Result<()> {
    match CANCELLED.load(Relaxed) {
        true => Err(Error::Interrupted),
        false => Ok(()),
    }
}
