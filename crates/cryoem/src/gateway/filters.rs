//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn ctf<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn phase_flip<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn radial_power<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn whiten<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn resample<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
