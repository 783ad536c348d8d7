//! Fluorescence lifetime imaging. Times are in ns and frequencies in MHz; arrays are column-major.

pub mod bands;
pub mod decays;
pub mod formats;
#[cfg(any(feature = "octave", feature = "matlab"))]
mod gateway;
pub mod layout;
pub mod median;
mod onset;
pub mod pile_up;
pub mod pointwise;
pub mod regions;
mod resample;
pub mod response;
pub mod simulate;
pub mod thresholds;
