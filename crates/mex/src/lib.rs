//! The one place that knows `mxArray`.
//!
//! A MEX file is called as `[run, out...] = file(command, name, value, ...)`. A gateway reads the
//! named values from a [`Call`] and returns a [`Job`]; [`gateway!`] does the rest. Without the
//! feature `octave` or `matlab` this crate is empty.
#![cfg(any(feature = "octave", feature = "matlab"))]

mod argument;
mod call;
mod create;
mod entry;
mod handles;
mod interrupt;
mod job;
mod raw;
mod read;
mod reserve;
mod supervise;
mod value;

pub use argument::Argument;
pub use call::Call;
#[doc(hidden)]
pub use entry::{Gateway, enter};
pub use handles::Handles;
pub use job::{Job, Output};
#[doc(hidden)]
pub use raw::mxArray;
pub use value::Value;

/// The host that this build is for.
pub const HOST: &str = if cfg!(feature = "octave") {
    "octave"
} else {
    "matlab"
};
