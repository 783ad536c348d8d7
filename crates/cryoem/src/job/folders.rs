//! Folders and their files. The hosts' own functions take a name as a pattern, or give it to a shell.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use lumex_base::Result;
use lumex_base::files::{self, cannot_read, cannot_write, path_of};

/// The sorted names in a folder; none if it is absent.
pub fn list(folder: &str) -> Result<Vec<String>> {
    let names = fs::read_dir(path_of(folder)).and_then(|entries| {
        (entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())))
            .collect::<std::io::Result<Vec<_>>>()
    });
    let mut names = match names {
        Err(cause) if cause.kind() == NotFound => Vec::new(),
        names => names.map_err(|cause| cannot_read(folder, cause))?,
    };
    names.sort();
    Ok(names)
}

/// Several processes may make one folder at once.
pub fn make(folder: &str) -> Result<()> {
    fs::create_dir_all(path_of(folder)).map_err(|cause| cannot_write(folder, cause))
}

/// Fails unless `name` could be replaced, and leaves it as it is.
pub fn require_writable(name: &str) -> Result<()> {
    let abandon = lumex_base::Error::Interrupted;
    match files::replace(name, |_| Err(abandon.clone())) {
        Err(cause) if cause != abandon => Err(cause),
        _ => Ok(()),
    }
}

pub fn remove(name: &str) -> Result<()> {
    match fs::remove_file(path_of(name)) {
        Err(cause) if cause.kind() != NotFound => Err(cannot_write(name, cause)),
        _ => Ok(()),
    }
}

/// The folders that names within `file` may be relative to, the likeliest first: the file's own and
/// those above it. The current folder comes first if it is one of them, and otherwise last.
pub fn roots(file: &str) -> Vec<PathBuf> {
    let path = Path::new(".").join(path_of(file));
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    let mut roots: Vec<PathBuf> = (folder.iter())
        .flat_map(|folder| folder.ancestors().map(PathBuf::from))
        .collect();
    if let Ok(current) = Path::new(".").canonicalize() {
        match roots.iter().position(|root| *root == current) {
            Some(place) => roots[..=place].rotate_right(1),
            None => roots.push(current),
        }
    }
    roots
}

/// Where the files are that `file` names: all under one of its [`roots`], unless they are absolute.
pub fn locate(names: &[&str], file: &str) -> Result<Vec<String>> {
    let roots = roots(file);
    let under = |root: &Path, name: &str| root.join(path_of(name));
    let missing = |root: &&PathBuf| {
        let is_missing = |name: &&&str| !under(root, name).exists();
        names.iter().filter(is_missing).count()
    };
    let root = (roots.iter().find(|root| missing(root) == 0))
        .or_else(|| roots.iter().min_by_key(missing))
        .map_or(Path::new("."), PathBuf::as_path);
    let found = |name: &&str| match under(root, name) {
        path if path.exists() => Ok(path.to_string_lossy().into_owned()),
        _ if path_of(name).is_absolute() => Err(cannot_read(name, "there is no such file")),
        _ => Err(cannot_read(
            name,
            format!(
                "it is not in '{}'; names are relative to one folder, which is the current one \
                 or one above the file that lists them",
                root.display()
            ),
        )),
    };
    names.iter().map(found).collect()
}
