//! Complex arithmetic and FFTs with one line to a vector lane.

pub mod fft;
mod pair;

pub use pair::{Pair, lanes, lanes_of, transpose};
