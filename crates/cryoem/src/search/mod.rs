//! The exhaustive search.

pub mod correlation;
pub mod cpu;
pub mod statistics;
