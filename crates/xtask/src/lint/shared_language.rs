//! Two of the checks that `.m` files use only what MATLAB and Octave share. MISS_HIT is the third.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::deny_list;
use crate::interpreter::{Interpreter, quote};

/// Parses `files` without running them. Octave's own `.m` files would trigger the warning too, so
/// only built-in functions are called while it is an error.
const PARSE_EACH: &str = r"
    warning('error', 'Octave:language-extension');
    failed = false;
    for file = files
        try
            __parse_file__(file{1});
        catch failure
            fprintf(stderr, '%s\n', failure.message);
            failed = true;
        end
    end
    warning('off', 'Octave:language-extension');
    exit(double(failed));
";

/// Asks Octave's parser for its own extensions, such as `+=`.
pub fn parse(octave: &Interpreter, root: &Path, files: &[PathBuf]) -> Result<()> {
    let names: Vec<_> = files
        .iter()
        .map(|file| quote(root.join(file).display()))
        .collect();
    octave.evaluate(&format!("files = {{{}}};{PARSE_EACH}", names.join(", ")))
}

/// Searches for what both parsers let through.
pub fn search(root: &Path, files: &[PathBuf]) -> Result<()> {
    let mut faults = Vec::new();
    for file in files {
        let name = file.display();
        if is_private_in_package(file) {
            faults.push(format!(
                "{name}: Octave does not search +package/private; use +internal"
            ));
        }
        let source = fs::read_to_string(root.join(file)).with_context(|| name.to_string())?;
        for (line, message) in deny_list::faults(&source) {
            faults.push(format!("{name}:{line}: {message}"));
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

fn is_private_in_package(file: &Path) -> bool {
    let mut folders = file
        .iter()
        .rev()
        .skip(1)
        .map(|folder| folder.to_string_lossy());
    folders.next().is_some_and(|folder| folder == "private")
        && folders.next().is_some_and(|folder| folder.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_private_folder_of_a_package_is_refused() {
        assert!(is_private_in_package(Path::new(
            "matlab/+lumex/private/f.m"
        )));
        assert!(!is_private_in_package(Path::new("bench/private/f.m")));
        assert!(!is_private_in_package(Path::new(
            "matlab/+lumex/+internal/f.m"
        )));
    }
}
