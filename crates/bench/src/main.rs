//! The benchmarks that cannot be run from a host: resident figures and transfer rates.
//!
//! It runs those whose name contains `LUMEX_BENCH`, and prints one JSON line for each.

mod csdd;
mod ct;
mod flim;
mod radio;
mod timing;
mod transfers;

use std::process::ExitCode;

use lumex_base::{Error, Result, threads};
use lumex_gpu::Gpu;

use timing::Bench;

fn main() -> ExitCode {
    let selection = std::env::var("LUMEX_BENCH").unwrap_or_default();
    match threads::pool().and_then(|pool| pool.install(|| run(&selection))) {
        Ok(()) => {}
        Err(error @ Error::NoGpu(_)) => eprintln!("Skipped the resident figures: {error}."),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn run(selection: &str) -> Result<()> {
    let gpu = Gpu::open(1)?;
    let bench = Bench {
        gpu: &gpu,
        selection,
    };
    transfers::run(&bench)?;
    csdd::run(&bench)?;
    flim::run(&bench)?;
    radio::run(&bench)?;
    ct::run(&bench)
}
