//! Finds and runs the CUDA compiler.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::architectures;
use crate::{Result, setting};

/// Where `cargo xtask` puts the compiler from NVIDIA's wheels.
const FETCHED: &str = "target/cuda/nvidia/cu13/bin/nvcc";

const NOT_FOUND: &str = "nvcc, the CUDA compiler, was not found. Run `cargo xtask build`, which \
    fetches it into target/, or put it on the PATH, or name it in NVCC. To build without GPU \
    support, run `cargo xtask build --cpu-only` (with plain cargo, set LUMEX_CPU_ONLY=1).";

/// nvcc reads these itself, so they are part of what a fatbin depends on.
const OWN_VARIABLES: [&str; 3] = ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"];

pub struct Nvcc {
    program: PathBuf,
    version: String,
}

impl Nvcc {
    pub fn find(root: &Path) -> Result<Self> {
        // Only the program is taken from `cc`. Its flags follow the Cargo profile (-G in a debug
        // build), while one fatbin serves every profile.
        let tool = cc::Build::new()
            .cuda(true)
            .cargo_metadata(false)
            .cargo_warnings(false)
            .try_get_compiler()?;
        let found = Self::at(tool.path());
        if setting("NVCC").is_some() {
            return found.map_err(|error| format!("NVCC is set, but {error}").into());
        }
        found
            .or_else(|_| Self::at(&root.join(FETCHED)))
            .map_err(|_| NOT_FOUND.into())
    }

    fn at(program: &Path) -> Result<Self> {
        let (version, _) = run(Command::new(program).arg("--version"))?;
        let program = program.to_owned();
        Ok(Self { program, version })
    }

    /// Such as `nvcc 13.0.88`.
    pub fn name(&self) -> String {
        let number = self.version.lines().find_map(|line| line.split_once(", V"));
        format!(
            "nvcc {}",
            number.map_or("of unknown version", |(_, number)| number)
        )
    }

    pub fn architectures(&self) -> Result<Vec<u32>> {
        let (list, _) = run(Command::new(&self.program).arg("--list-gpu-code"))?;
        Ok(architectures::parse_list(&list))
    }

    /// Everything besides the sources that decides what a fatbin holds.
    pub fn configuration(&self, architectures: &[u32]) -> impl std::hash::Hash {
        (
            &self.version,
            flags(architectures),
            OWN_VARIABLES.map(setting),
        )
    }

    /// Compiles `<folder>/<kernel>.cu`, and returns the warnings.
    pub fn compile(
        &self,
        folder: &Path,
        kernel: &str,
        architectures: &[u32],
        threads: usize,
        fatbin: &Path,
    ) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.args(flags(architectures));
        command.arg(format!("--threads={threads}"));
        command.arg("-I").arg(folder).arg("-o").arg(fatbin);
        let (_, warnings) = run(command.arg(folder.join(format!("{kernel}.cu"))))?;
        Ok(warnings)
    }
}

fn flags(architectures: &[u32]) -> Vec<String> {
    let fixed = [
        "--fatbin",
        "-std=c++17",
        "-O3",
        "-Xfatbin=-compress-all",
        "-Wno-deprecated-gpu-targets",
    ];
    let mut flags = Vec::from(fixed.map(String::from));
    for number in architectures {
        flags.push(format!("-gencode=arch=compute_{number},code=sm_{number}"));
    }
    // The driver compiles this PTX for cards newer than the toolkit.
    if let Some(newest) = architectures.last() {
        flags.push(format!(
            "-gencode=arch=compute_{newest},code=compute_{newest}"
        ));
    }
    flags
}

/// The standard output and standard error of a command that succeeded.
fn run(command: &mut Command) -> Result<(String, String)> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("{program} cannot be run: {error}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    if !output.status.success() {
        return Err(format!("{program} failed ({}):\n{stdout}{stderr}", output.status).into());
    }
    Ok((stdout, stderr))
}
