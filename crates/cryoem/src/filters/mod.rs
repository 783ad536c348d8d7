//! Filters of whole images, on the host.

mod background;
pub mod band;
mod blanks;
pub mod grid;
pub mod images;
mod level;
pub mod noise;
mod patches;
pub mod resample;
mod shells;
pub mod stacks;
mod stripes;
