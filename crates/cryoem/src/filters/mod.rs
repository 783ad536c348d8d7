//! Filters of whole images, on the host.

mod background;
pub mod band;
pub mod grid;
pub mod images;
mod level;
pub mod noise;
pub mod resample;
mod shells;
pub mod stacks;
