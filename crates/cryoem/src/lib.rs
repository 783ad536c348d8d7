//! Template matching in cryo-EM micrographs, in ångströms and degrees, with RELION's conventions.
//! Arrays are column-major, `[x, y, z]`, and their centre is the index `n / 2` from 0.

pub mod ctf;
pub mod extract;
pub mod filters;
pub mod formats;
pub mod fourier;
#[cfg(any(feature = "octave", feature = "matlab"))]
mod gateway;
pub mod gisspa;
pub mod job;
pub mod merge;
pub mod orientations;
pub mod peaks;
pub mod refine;
pub mod rotation;
pub mod search;
pub mod simulate;
pub mod templates;
pub mod transposition;
pub mod weighting;
