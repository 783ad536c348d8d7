//! Builds the MEX files and the benchmark program, and puts them where the `.m` files look.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::Kernels;
use crate::host::Host;
use crate::workspace::{self, Workspace};
use crate::{linkage, process};

const BENCH: &str = "lumex-bench";

pub fn build(workspace: &Workspace, host: Host, kernels: &Kernels) -> Result<()> {
    let extension = host.extension()?;
    let devices = match (kernels.cpu_only, &kernels.arch) {
        (true, _) => "without GPU support".to_owned(),
        (false, Some(list)) => format!("with kernels for {list}"),
        (false, None) => "with kernels for all current GPUs (slow the first time)".to_owned(),
    };
    process::announce(format!("Building for {host}, {devices}"));

    let mut cargo = workspace.cargo("build", kernels);
    // A cdylib has the same file name whatever its features, so flavours that shared a folder
    // would rebuild each other.
    cargo
        .arg("--target-dir")
        .arg(workspace.target.join(host.feature()));
    cargo.arg("--release").args(workspace.features(host));
    for package in &workspace.mex_packages {
        cargo.args(["--package", package]);
    }
    let artifacts = workspace::artifacts(&mut cargo)?;

    for package in &workspace.mex_packages {
        let name = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"));
        let library = find(&artifacts, &name)?;
        if cfg!(target_os = "linux") {
            linkage::check(library, host)?;
        }
        install(library, &workspace.root.join(mex_path(package, extension)))?;
    }
    Ok(())
}

pub fn build_bench(workspace: &Workspace, kernels: &Kernels) -> Result<()> {
    process::announce(format!("Building {BENCH}"));
    let mut cargo = workspace.cargo("build", kernels);
    let artifacts = workspace::artifacts(cargo.args(["--release", "--package", BENCH]))?;
    let name = format!("{BENCH}{EXE_SUFFIX}");
    install(
        find(&artifacts, &name)?,
        &workspace.root.join("bench").join(&name),
    )
}

fn mex_path(package: &str, extension: &str) -> String {
    let name = package.trim_start_matches("lumex-");
    // The probe exists to test the boundary, and is no part of the toolbox.
    let folder = if name == "probe" {
        "tests/support"
    } else {
        "matlab/+lumex/+internal"
    };
    format!("{folder}/{name}Mex.{extension}")
}

fn find<'a>(artifacts: &'a [PathBuf], name: &str) -> Result<&'a PathBuf> {
    let found = artifacts.iter().find(|file| file.ends_with(name));
    found.with_context(|| format!("Cargo did not build {name}"))
}

/// Replaces by renaming, because writing into a file that a running host has mapped crashes it.
fn install(built: &Path, destination: &Path) -> Result<()> {
    let partial = destination.with_extension(format!("{}.partial", std::process::id()));
    fs::copy(built, &partial)
        .and_then(|_| fs::rename(&partial, destination))
        .with_context(|| format!("cannot write {}", destination.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_goes_into_the_toolbox_and_the_probe_beside_the_tests() {
        assert_eq!(
            mex_path("lumex-ct", "mexa64"),
            "matlab/+lumex/+internal/ctMex.mexa64"
        );
        assert_eq!(mex_path("lumex-probe", "mex"), "tests/support/probeMex.mex");
    }
}
