//! The commands on images of phasors and lifetimes.

use lumex_base::{Error, Result};
use lumex_mex::{Call, Job};

pub fn lifetime<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("lifetime is not written yet".into()))
}

pub fn fractions<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("fractions is not written yet".into()))
}

pub fn cursors<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("cursors is not written yet".into()))
}

pub fn fret<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("fret is not written yet".into()))
}

pub fn median_filter<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("median_filter is not written yet".into()))
}

pub fn region_statistics<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal(
        "region_statistics is not written yet".into(),
    ))
}
