//! Opening users' files, and replacing them so that a failure loses nothing.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Expands a leading `~`, as the hosts' own file functions do.
pub fn path_of(name: &str) -> PathBuf {
    match (Path::new(name).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

pub fn cannot_read(name: &str, cause: impl Display) -> Error {
    Error::rejected("cannotRead", format!("cannot read '{name}': {cause}"))
}

pub fn cannot_write(name: &str, cause: impl Display) -> Error {
    Error::rejected("cannotWrite", format!("cannot write '{name}': {cause}"))
}

/// Opening a pipe could wait for ever, and a device must not be replaced.
fn require_regular(metadata: &fs::Metadata) -> io::Result<()> {
    match metadata.is_file() {
        true => Ok(()),
        false if metadata.is_dir() => Err(io::Error::other("it is a folder")),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

/// A regular file, and its length in bytes.
pub fn open(name: &str) -> Result<(File, u64)> {
    let path = path_of(name);
    let opened = fs::metadata(&path).and_then(|metadata| {
        require_regular(&metadata)?;
        Ok((File::open(&path)?, metadata.len()))
    });
    opened.map_err(|cause| cannot_read(name, cause))
}

/// Has `write` fill a temporary file, which then takes the place of `name`. After any failure the
/// old file is as it was, and the temporary one is gone.
pub fn replace(name: &str, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let failed = |cause| cannot_write(name, cause);
    // A link stays a link: it is its target that is replaced.
    let path = fs::canonicalize(path_of(name)).unwrap_or_else(|_| path_of(name));
    let temporary = temporary_beside(&path).map_err(failed)?;
    let mut writer = BufWriter::new(temporary.as_file());
    write(&mut writer)?;
    let file = writer.into_inner().map_err(io::Error::from);
    file.and_then(File::sync_all).map_err(failed)?;
    match temporary.persist(&path) {
        Ok(_) => Ok(()),
        Err(refusal) => Err(failed(refusal.error)),
    }
}

/// An empty file with the permissions that `path` has, or would get if it were created.
fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|_| path.file_name().is_some());
    let folder = folder.ok_or_else(|| io::Error::other("it is not the name of a file"))?;
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        require_regular(metadata)?;
        if metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
    }
    let temporary = tempfile::Builder::new()
        .prefix(".lumex")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        // Some network and FAT file systems have no permissions to set.
        let _ = temporary.as_file().set_permissions(metadata.permissions());
    }
    Ok(temporary)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn put(path: &Path, text: &str, outcome: Result<()>) -> Result<()> {
        replace(path.to_str().unwrap(), |file| {
            file.write_all(text.as_bytes()).unwrap();
            file.flush().unwrap();
            outcome
        })
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        put(&path, "old", Ok(())).unwrap();
        let failure = Err(Error::Interrupted);
        assert_eq!(put(&path, "new", failure.clone()), failure);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        let set_mode = |mode| fs::set_permissions(&target, fs::Permissions::from_mode(mode));
        fs::write(&target, "old").unwrap();
        set_mode(0o640).unwrap();
        symlink(&target, &link).unwrap();

        put(&link, "new", Ok(())).unwrap();
        assert!(link.is_symlink());
        let mode = fs::metadata(&target).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);

        set_mode(0o440).unwrap();
        let refusal = put(&link, "newer", Ok(())).unwrap_err();
        assert_eq!(refusal.reason(), "cannotWrite");
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
    }
}
