//! The commands that make or survey waveforms and decays.

use lumex_base::{Error, Result};
use lumex_mex::{Call, Job};

pub fn simulate<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("simulate is not written yet".into()))
}

pub fn simulate_waveform<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal(
        "simulate_waveform is not written yet".into(),
    ))
}

pub fn suggest_thresholds<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal(
        "suggest_thresholds is not written yet".into(),
    ))
}
