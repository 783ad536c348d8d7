//! Compiles `kernels/**/*.cu` to fatbins and writes the Rust items that embed them.
//!
//! | Variable | Effect |
//! |---|---|
//! | `NVCC` | The compiler, instead of the one on the `PATH` or under `target/cuda` |
//! | `LUMEX_CUDA_ARCH` | Architectures, such as `sm_90` or `sm_80,sm_90` |
//! | `LUMEX_CPU_ONLY=1` | Every fatbin is empty, and no compiler is needed |
//! | `LUMEX_DENY_WARNINGS=1` | A compiler warning fails the build |

mod build {
    pub mod architectures;
    pub mod cache;
    pub mod embed;
    pub mod nvcc;
    pub mod sources;
}

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use build::cache::{Cache, Compiled};
use build::nvcc::Nvcc;
use build::{architectures, embed, sources};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    println!("cargo::rerun-if-changed=kernels");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let folder = root.join("kernels");
    let kernels = sources::kernel_names(&folder)?;

    if is_switched_on("LUMEX_CPU_ONLY")? {
        return embed::write(&out, &kernels, &vec![Vec::new(); kernels.len()], &[], "");
    }

    let nvcc = Nvcc::find(&root)?;
    let listed = nvcc.architectures()?;
    let chosen = match setting("LUMEX_CUDA_ARCH") {
        Some(request) => architectures::requested(&request, &listed)?,
        None => architectures::current(&listed, env::var("CARGO_CFG_TARGET_ARCH")? == "aarch64")?,
    };
    let cache = Cache::open(&root.join("target/kernels"), &folder, &nvcc, &chosen)?;
    let compiled = cache.compile_all(&kernels, env::var("NUM_JOBS")?.parse()?)?;
    report_warnings(&compiled)?;

    let fatbins = compiled.iter().map(|kernel| fs::read(&kernel.fatbin));
    let fatbins = fatbins.collect::<std::io::Result<Vec<_>>>()?;
    embed::write(&out, &kernels, &fatbins, &chosen, &nvcc.name())
}

fn report_warnings(compiled: &[Compiled]) -> Result<()> {
    // nvcc repeats each warning for every architecture.
    let mut seen = BTreeSet::new();
    for line in compiled.iter().flat_map(|kernel| kernel.warnings.lines()) {
        if !line.trim().is_empty() && seen.insert(line) {
            println!("cargo::warning={line}");
        }
    }
    if is_switched_on("LUMEX_DENY_WARNINGS")? && !seen.is_empty() {
        return Err("nvcc gave warnings, and LUMEX_DENY_WARNINGS is set".into());
    }
    Ok(())
}

/// A variable whose change reruns this script. Empty counts as unset.
fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_switched_on(name: &str) -> Result<bool> {
    match setting(name).as_deref() {
        None | Some("0") => Ok(false),
        Some("1") => Ok(true),
        Some(other) => Err(format!("{name} must be 0 or 1, but is '{other}'").into()),
    }
}
