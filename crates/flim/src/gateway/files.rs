//! The commands that read and write files.

use lumex_base::{Error, Result};
use lumex_mex::{Call, Job};

pub fn read<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("read is not written yet".into()))
}

pub fn read_irf<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("read_irf is not written yet".into()))
}

pub fn write_tiff<'a>(_: &'a Call) -> Result<Job<'a>> {
    Err(Error::Internal("write_tiff is not written yet".into()))
}
