//! Cone-beam computed tomography, in millimetres and degrees. Arrays are column-major: volumes
//! `[x, y, z]`, and projections `[u, v, view]`.

mod bands;
mod batches;
pub mod centre;
pub mod counts;
pub mod fdk;
pub mod field_of_view;
pub mod formats;
#[cfg(any(feature = "octave", feature = "matlab"))]
mod gateway;
pub mod geometry;
pub mod grid;
pub mod joseph;
pub mod motion;
pub mod phantom;
pub mod scan;
pub mod solve;
pub mod texture;
pub mod voxel;
pub mod warp;
