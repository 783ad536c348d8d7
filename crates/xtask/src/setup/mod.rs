//! Installs what a task needs and the machine lacks.

pub mod system;
pub mod wheels;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cli::Kernels;
use crate::process;
use crate::workspace::Workspace;
use system::Package;

/// Kept at 13.0, because a driver cannot load PTX from a toolkit newer than itself.
const NVCC_WHEELS: [&str; 5] = [
    "nvidia-cuda-nvcc==13.0.88",
    "nvidia-cuda-crt==13.0.88",
    "nvidia-nvvm==13.0.88",
    "nvidia-cuda-runtime==13.0.96",
    "nvidia-cuda-cccl==13.0.85",
];

const DEBIAN_FIGURE_FONT: &str = "/usr/share/fonts/opentype/freefont/FreeSans.otf";

/// Makes sure that build.rs will find a working nvcc.
pub fn nvcc(workspace: &Workspace, kernels: &Kernels) -> Result<()> {
    if kernels.cpu_only {
        return Ok(());
    }
    let is_provided = env::var_os("NVCC").is_some_and(|program| !program.is_empty())
        || process::works(Command::new("nvcc").arg("--version"));
    if cfg!(target_os = "linux") {
        // nvcc preprocesses with the C++ compiler, even for device code.
        system::install(&[Package::for_program("g++", "g++")])?;
    }
    if is_provided {
        return Ok(());
    }
    ensure!(
        cfg!(target_os = "linux"),
        "nvcc is not on the PATH; install the CUDA toolkit, or pass --cpu-only"
    );
    wheels::install(&workspace.root.join("target/cuda"), &NVCC_WHEELS)
        .context("cannot fetch nvcc (put one on the PATH, or pass --cpu-only)")
}

/// The Octave on the `PATH`, able to print figures without a display.
pub fn octave() -> Result<PathBuf> {
    system::install(&[
        Package::for_program("octave", "octave"),
        Package::for_program("gnuplot", "gnuplot-nox"),
        Package::for_program("gs", "ghostscript"),
        // Debian's Octave is built to use this font, but does not depend on it.
        Package {
            name: "fonts-freefont-otf",
            provides: "the FreeSans font",
            is_present: !system::has_apt() || Path::new(DEBIAN_FIGURE_FONT).exists(),
        },
    ])?;
    which::which("octave").context("octave is not on the PATH; --octave names it")
}
