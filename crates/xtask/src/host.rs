//! The two flavours of a MEX file.

use std::env::consts::{ARCH, OS};
use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Host {
    #[default]
    Octave,
    Matlab,
}

impl Host {
    /// The Cargo feature that gives a MEX crate its gateway for this host.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Octave => "octave",
            Self::Matlab => "matlab",
        }
    }

    pub fn extension(self) -> Result<&'static str> {
        Ok(match (self, OS, ARCH) {
            (Self::Octave, _, _) => "mex",
            (Self::Matlab, "linux", "x86_64") => "mexa64",
            (Self::Matlab, "macos", "aarch64") => "mexmaca64",
            (Self::Matlab, "macos", "x86_64") => "mexmaci64",
            (Self::Matlab, "windows", "x86_64") => "mexw64",
            (Self::Matlab, _, _) => bail!("MATLAB does not exist for {OS} on {ARCH}"),
        })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Octave => "Octave",
            Self::Matlab => "MATLAB",
        })
    }
}
