//! MRC2014 and its older relatives: read tolerantly, written strictly.

mod header;
mod mode;
mod read;
mod statistics;
mod stream;
mod write;

pub use header::Header;
pub use mode::Mode;
pub use read::Reader;
pub use write::{Image, write};

/// The bytes that one task handles; a multiple of every element's size.
const PIECE: usize = 1 << 20;
