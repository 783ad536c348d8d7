//! Unpacks Python wheels into a folder of our own, leaving the system's Python as it is.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::system::{self, Package};
use crate::process;

/// Makes `folder` hold exactly `requirements`. Their programs go into its `bin`.
pub fn install(folder: &Path, requirements: &[&str]) -> Result<()> {
    // Written last, so that an interrupted installation starts again.
    let stamp = folder.join("requirements.txt");
    let wanted = requirements.join("\n");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    system::install(&[Package {
        name: "python3-pip",
        provides: "Python 3 and pip",
        is_present: process::works(pip().arg("--version")),
    }])?;

    process::announce(format!(
        "Fetching {} into {}",
        requirements.join(", "),
        folder.display()
    ));
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    // Unlike a plain install, --target needs no virtual environment on Debian.
    let mut pip = pip();
    pip.args(["install", "--quiet", "--target"])
        .arg(folder)
        .args(requirements);
    process::run(
        pip.env("PIP_ROOT_USER_ACTION", "ignore")
            .env("PIP_USER", "0"),
    )?;
    Ok(fs::write(stamp, wanted)?)
}

/// A program that `install` put into `folder`.
pub fn program(folder: &Path, name: &str) -> Command {
    let mut command = Command::new(folder.join("bin").join(name));
    command.env("PYTHONPATH", folder);
    command
}

fn pip() -> Command {
    let mut command = Command::new("python3");
    command.args(["-m", "pip"]);
    command
}
