//! The commands that read and write files.

mod mrc;
mod star;

pub use mrc::{read_mrc, write_mrc};
pub use star::{read_star, write_star};
