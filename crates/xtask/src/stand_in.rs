//! Lays out a copy of the project in which Octave 10 runs the MEX files that were built for MATLAB.
//!
//! `tests/standIn` has the C. The copy holds no absolute path, so it can be moved.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::host::Host;
use crate::interpreter::Interpreter;
use crate::workspace::Workspace;
use crate::{lint, process};

const MEX_FOLDERS: [&str; 2] = ["matlab/+lumex/+internal", "tests/support"];
/// MATLAB's libraries. The first holds every function, and the others only need it.
const LIBRARIES: [&str; 3] = ["libmx.so", "libmex.so", "libut.so"];
const EXTENSION: &str = "mexa64";

/// Older Octaves corrupt the heap when a MEX file makes an interleaved complex array.
pub fn check(host: Host, octave: &Interpreter) -> Result<()> {
    ensure!(
        host == Host::Matlab && host.extension()? == EXTENSION,
        "--stand-in needs --host matlab, on Linux"
    );
    octave.require_octave("10", "--stand-in")
}

/// Returns the root of the copy.
pub fn stage(workspace: &Workspace) -> Result<PathBuf> {
    let root = workspace.target.join("stand-in");
    process::announce(format!("Laying out {}", root.display()));
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    // Git ignores every MEX file, so none of Octave's comes along.
    for file in lint::source_files(&workspace.root)? {
        copy(&workspace.root.join(&file), &root.join(file))?;
    }
    let mut mex_files = Vec::new();
    for folder in MEX_FOLDERS {
        for entry in fs::read_dir(workspace.root.join(folder))? {
            let entry = entry?;
            let target = root.join(folder).join(entry.file_name());
            if target.extension().is_some_and(|end| end == EXTENSION) {
                copy(&entry.path(), &target)?;
                mex_files.push(target);
            }
        }
    }

    let folder = root.join("tests/standIn");
    let [api, others @ ..] = LIBRARIES;
    let needs_api = ["-Wl,--no-as-needed", "-L.", "-lmx"];
    compile(&folder, api, &["api.c"], &[])?;
    for library in others {
        compile(&folder, library, &[], &needs_api)?;
    }
    compile(&folder, "loader.so", &["loader.c"], &["-ldl"])?;
    let rogue = format!("rogueMex.{EXTENSION}");
    compile(&folder, &rogue, &["rogue.c", "-pthread"], &needs_api)?;
    mex_files.push(folder.join(rogue));

    for file in mex_files {
        fs::copy(folder.join("loader.so"), file.with_extension("mex"))?;
        for library in LIBRARIES {
            let beside = file.with_file_name(library);
            if !beside.exists() {
                fs::copy(folder.join(library), beside)?;
            }
        }
    }
    Ok(root)
}

fn copy(source: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(target.with_file_name(""))?;
    fs::copy(source, target).with_context(|| format!("cannot copy {}", source.display()))?;
    Ok(())
}

fn compile(folder: &Path, library: &str, sources: &[&str], linking: &[&str]) -> Result<()> {
    let mut cc = Command::new("cc");
    // Octave's errors unwind through this code.
    cc.args(["-shared", "-fPIC", "-fexceptions", "-O2"]);
    cc.args(["-Wall", "-Wextra", "-Werror", "-Wl,-rpath,$ORIGIN"]);
    cc.arg(format!("-Wl,-soname,{library}"));
    cc.args(sources).args(linking).args(["-o", library]);
    process::run(cc.current_dir(folder))
}
