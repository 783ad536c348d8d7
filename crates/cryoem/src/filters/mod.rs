//! Filters of whole images, on the host.

pub mod background;
pub mod band;
pub mod grid;
pub mod images;
pub mod noise;
pub mod shells;
