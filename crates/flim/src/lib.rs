//! Fluorescence lifetime imaging. Times are in ns and frequencies in MHz; arrays are column-major.

pub mod align;
pub mod arrival;
pub mod bands;
pub mod binning;
pub mod count;
pub mod decays;
pub mod fit;
pub mod formats;
#[cfg(any(feature = "octave", feature = "matlab"))]
mod gateway;
pub mod images;
pub mod layout;
pub mod median;
pub mod moments;
pub mod onset;
pub mod phasor;
pub mod pile_up;
pub mod pointwise;
pub mod regions;
mod resample;
pub mod response;
pub mod simulate;
pub mod thresholds;
