//! Runs `.m` code in Octave or MATLAB, without a display.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, iter};

use anyhow::{Context, Result, bail};

use crate::cli::RunOptions;
use crate::host::Host;
use crate::{matlab, process, setup};

const OLDEST_OCTAVE: &str = "7.3";

pub struct Interpreter {
    program: PathBuf,
    /// The last one takes the code.
    flags: &'static [&'static str],
    pub variables: Vec<(&'static str, OsString)>,
    limit: Duration,
}

impl Interpreter {
    pub fn from_options(options: &RunOptions) -> Result<Self> {
        let limit = Duration::from_secs(options.timeout);
        match (options.host, &options.octave) {
            (Host::Octave, program) => Self::octave(program.as_deref(), limit),
            (Host::Matlab, None) => Self::matlab(limit),
            (Host::Matlab, Some(_)) => bail!("--octave does not go with --host matlab"),
        }
    }

    /// The given Octave; or the one on the `PATH`, installed if need be.
    pub fn octave(program: Option<&Path>, limit: Duration) -> Result<Self> {
        let program = match program {
            Some(program) => which::which(program).ok().with_context(|| {
                format!(
                    "--octave names {}, which is not a program",
                    program.display()
                )
            })?,
            None => setup::octave()?,
        };
        let octave = Self {
            variables: conda_activation(&program)?,
            program,
            flags: &[
                "--no-gui",
                "--no-window-system",
                "--norc",
                "--no-history",
                "--quiet",
                "--eval",
            ],
            limit,
        };
        octave.require_octave(OLDEST_OCTAVE, "Lumex")?;
        Ok(octave)
    }

    pub fn require_octave(&self, oldest: &str, needer: &str) -> Result<()> {
        self.evaluate(&format!(
            "exit(compare_versions(version(), '{oldest}', '<'))"
        ))
        .with_context(|| format!("{needer} needs Octave {oldest} or later; --octave names one"))
    }

    fn matlab(limit: Duration) -> Result<Self> {
        Ok(Self {
            program: matlab::program(&matlab::root()?),
            flags: &["-batch"],
            variables: Vec::new(),
            limit,
        })
    }

    /// Puts `folder` on the path and calls `function`, with at most one argument, which is text.
    pub fn call(&self, folder: &Path, function: &str, argument: Option<String>) -> Result<()> {
        let call = format!("{function}({})", argument.map(quote).unwrap_or_default());
        process::announce(format!("Running {call} in {}", self.program.display()));
        self.evaluate(&format!("addpath({}); {call};", quote(folder.display())))
    }

    pub fn evaluate(&self, code: &str) -> Result<()> {
        let mut command = Command::new(&self.program);
        command.args(self.flags).arg(code).stdin(Stdio::null());
        process::run_within(command.envs(self.variables.clone()), self.limit)
    }
}

/// `text` as a literal of the `.m` language.
pub fn quote(text: impl Display) -> String {
    format!("'{}'", text.to_string().replace('\'', "''"))
}

/// What `conda activate` would set: conda's Octave cannot find its own functions without it.
fn conda_activation(program: &Path) -> Result<Vec<(&'static str, OsString)>> {
    let program = program.canonicalize()?;
    let prefix = program.ancestors().nth(2);
    let Some(prefix) = prefix.filter(|prefix| prefix.join("conda-meta").is_dir()) else {
        return Ok(Vec::new());
    };
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(prefix.join("bin")).chain(env::split_paths(&path)))?;
    Ok(vec![("OCTAVE_HOME", prefix.into()), ("PATH", path)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_are_doubled_and_nothing_else_is_touched() {
        assert_eq!(quote(r"it's 100%\n"), r"'it''s 100%\n'");
    }
}
