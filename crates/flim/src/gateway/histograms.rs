//! The commands that correct or pool decays.

use lumex_base::{Error, Result};
use lumex_mex::{Call, Job};

pub fn pile_up<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("pile_up is not written yet".into()))
}

pub fn region_decays<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("region_decays is not written yet".into()))
}
