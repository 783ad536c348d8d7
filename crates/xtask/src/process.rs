//! Runs other programs, and turns their failures into errors that name them.

use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

pub fn announce(step: impl std::fmt::Display) {
    eprintln!("==> {step}");
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = spawn(command)?.wait()?;
    check(command, status)
}

/// The command's standard output. Its standard error goes to ours.
pub fn read(command: &mut Command) -> Result<String> {
    let output = spawn(command.stdout(Stdio::piped()))?.wait_with_output()?;
    check(command, output.status)?;
    Ok(String::from_utf8(output.stdout)?)
}

/// Ends the command with SIGKILL at the limit: an Octave stuck in a MEX file ignores SIGTERM.
pub fn run_within(command: &mut Command, limit: Duration) -> Result<()> {
    let start = Instant::now();
    let mut child = spawn(command)?;
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return check(command, status);
        }
        thread::sleep(Duration::from_millis(50));
    }
    child.kill()?;
    child.wait()?;
    bail!(
        "{} was killed after {} s; --timeout allows more",
        name(command),
        limit.as_secs()
    )
}

/// Whether the command exists and succeeds. Prints nothing.
pub fn works(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn spawn(command: &mut Command) -> Result<Child> {
    command
        .spawn()
        .with_context(|| format!("cannot run {}", name(command)))
}

fn check(command: &Command, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

fn name(command: &Command) -> String {
    let program = Path::new(command.get_program());
    program
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn a_failure_names_the_program_and_its_status() {
        let error = run_within(&mut shell("exit 3"), Duration::MAX).unwrap_err();
        assert_eq!(error.to_string(), "sh failed (exit status: 3)");
    }

    #[test]
    fn a_program_that_ignores_sigterm_is_killed_at_the_limit() {
        let mut stuck = shell("trap '' TERM; exec sleep 3600");
        let error = run_within(&mut stuck, Duration::from_millis(100)).unwrap_err();
        assert!(error.to_string().starts_with("sh was killed"));
    }
}
