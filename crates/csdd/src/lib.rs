//! Recursive Gaussian filters, and the centre-surround distribution distance (CSDD) built on them.
//!
//! [`design`] turns a sigma into a [`lines::LineFilter`], which [`lines`] runs along one dimension
//! and [`filter`] along several. [`bins`] cuts an image into threshold planes, [`score`] sums their
//! Laplacians, and [`detect`] finds the peaks of that sum. Arrays are column-major.

pub mod bins;
pub mod design;
pub mod detect;
pub mod filter;
#[cfg(any(feature = "octave", feature = "matlab"))]
mod gateway;
pub mod legacy;
pub mod lines;
mod planes;
pub mod range;
pub mod score;
#[cfg(test)]
mod testing;
