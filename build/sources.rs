//! Finds the kernel files, and tells when one has changed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The sorted names of the `.cu` files under `folder`: `csdd/score` for `csdd/score.cu`.
pub fn kernel_names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        } else if entry.path().is_dir() {
            let inner = kernel_names(&entry.path())?;
            names.extend(inner.iter().map(|inner| format!("{name}/{inner}")));
        } else if let Some(stem) = name.strip_suffix(".cu") {
            names.push(stem.to_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// A hash of a kernel file and of the project's headers that it includes, directly or not.
///
/// Contents are hashed, not times, so that switching branches recompiles only what differs.
pub fn fingerprint(folder: &Path, kernel: &str) -> io::Result<u64> {
    let mut texts = BTreeMap::<PathBuf, String>::new();
    let mut pending = vec![folder.join(format!("{kernel}.cu"))];
    while let Some(file) = pending.pop() {
        let file = file.canonicalize()?;
        if texts.contains_key(&file) {
            continue;
        }
        let text = fs::read_to_string(&file)?;
        for header in text.lines().filter_map(included_name) {
            // A header that is in neither place is the toolkit's, which the version covers.
            let places = [file.with_file_name(header), folder.join(header)];
            pending.extend(places.into_iter().find(|place| place.is_file()));
        }
        texts.insert(file, text);
    }
    Ok(hash(&texts.values().collect::<Vec<_>>()))
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    directive
        .strip_prefix("include")?
        .split(['"', '<', '>'])
        .nth(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_kernels_that_include_a_changed_header_change() {
        let folder = std::env::temp_dir().join(format!("lumex-kernels-{}", std::process::id()));
        let write = |name: &str, text: &str| {
            let file = folder.join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        };
        write(
            "a/user.cu",
            "#include <cstdint>\n#include \"common/outer.cuh\"",
        );
        write("a/other.cu", "#include <cstdint>");
        write(
            "common/outer.cuh",
            "  # include \"inner.cuh\" // beside this file",
        );
        write("common/inner.cuh", "#include \"common/outer.cuh\"");
        let names = kernel_names(&folder).unwrap();
        let fingerprints = || [0, 1].map(|i| fingerprint(&folder, &names[i]).unwrap());

        let before = fingerprints();
        write(
            "common/inner.cuh",
            "#include \"common/outer.cuh\"\nint changed;",
        );
        let after = fingerprints();
        fs::remove_dir_all(&folder).unwrap();

        assert_eq!(names, ["a/other", "a/user"]);
        assert_eq!(before[0], after[0]);
        assert_ne!(before[1], after[1]);
    }
}
