//! Installs Debian or Ubuntu packages. Elsewhere, says what to install.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

pub struct Package {
    /// Its name in Debian.
    pub name: &'static str,
    /// What to ask for on other systems.
    pub provides: &'static str,
    pub is_present: bool,
}

impl Package {
    pub fn for_program(program: &'static str, name: &'static str) -> Self {
        Self {
            name,
            provides: program,
            is_present: which::which(program).is_ok(),
        }
    }
}

pub fn has_apt() -> bool {
    which::which("apt-get").is_ok()
}

/// Installs those of `packages` that are not present.
pub fn install(packages: &[Package]) -> Result<()> {
    let missing = packages.iter().filter(|package| !package.is_present);
    let (names, provided): (Vec<_>, Vec<_>) = missing
        .map(|package| (package.name, package.provides))
        .unzip();
    if names.is_empty() {
        return Ok(());
    }
    ensure!(
        has_apt(),
        "install {} with this system's package manager",
        provided.join(", ")
    );

    process::announce(format!("Installing {}", names.join(", ")));
    // One dead third-party source fails the update, yet leaves the lists that we need.
    if let Err(error) = process::run(apt_get()?.arg("update")) {
        eprintln!("warning: cannot update the package lists: {error:#}");
    }
    process::run(
        apt_get()?
            .args(["install", "--yes", "--no-install-recommends"])
            .args(&names),
    )
    .with_context(|| format!("run `apt-get install {}` as root", names.join(" ")))
}

fn apt_get() -> Result<Command> {
    let is_root = process::read(Command::new("id").arg("-u"))?.trim() == "0";
    let mut command = Command::new(if is_root { "apt-get" } else { "sudo" });
    if is_root {
        command.env("DEBIAN_FRONTEND", "noninteractive");
    } else {
        command.args(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    }
    // A newly started machine often runs its own upgrade, which holds the lock.
    command.args(["-qq", "-o", "DPkg::Lock::Timeout=300"]);
    Ok(command)
}
