//! Keeps fatbins outside Cargo's `OUT_DIR`, so that all profiles and host flavours share them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use super::nvcc::Nvcc;
use super::sources;
use crate::Result;

pub struct Compiled {
    pub fatbin: PathBuf,
    /// Kept with the fatbin, so that a warning shows until it is mended.
    pub warnings: String,
}

/// The fatbins of one compiler and one set of flags.
pub struct Cache<'a> {
    folder: PathBuf,
    sources: &'a Path,
    nvcc: &'a Nvcc,
    architectures: &'a [u32],
    /// Makes a concurrent build wait for our results instead of overwriting them.
    _lock: File,
}

impl<'a> Cache<'a> {
    pub fn open(
        root: &Path,
        sources: &'a Path,
        nvcc: &'a Nvcc,
        architectures: &'a [u32],
    ) -> Result<Self> {
        let configuration = sources::hash(&nvcc.configuration(architectures));
        let folder = root.join(format!("{configuration:016x}"));
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self {
            folder,
            sources,
            nvcc,
            architectures,
            _lock: lock,
        })
    }

    /// Brings every kernel up to date, running about `jobs` compilations at once.
    pub fn compile_all(&self, kernels: &[String], jobs: usize) -> Result<Vec<Compiled>> {
        // nvcc spreads one file's architectures over threads; files take up the rest.
        let threads = jobs.min(self.architectures.len());
        let queue = Mutex::new(kernels.iter());
        let next = || queue.lock().expect("taking a name cannot panic").next();
        let work = || std::iter::from_fn(next).try_for_each(|kernel| self.update(kernel, threads));
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.div_ceil(threads))
                .map(|_| scope.spawn(work))
                .collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("a worker panicked"))
        })?;
        kernels.iter().map(|kernel| self.read(kernel)).collect()
    }

    fn update(&self, kernel: &str, threads: usize) -> Result<()> {
        let (stamp, fatbin) = (self.file(kernel, "stamp"), self.file(kernel, "fatbin"));
        let fingerprint = sources::fingerprint(self.sources, kernel)?.to_string();
        if fatbin.is_file() && fs::read_to_string(&stamp).is_ok_and(|old| old == fingerprint) {
            return Ok(());
        }
        // An interrupted compilation must not leave the old stamp on a new fatbin.
        fs::write(&stamp, "")?;
        let warnings =
            self.nvcc
                .compile(self.sources, kernel, self.architectures, threads, &fatbin)?;
        fs::write(self.file(kernel, "warnings"), warnings)?;
        Ok(fs::write(&stamp, fingerprint)?)
    }

    fn read(&self, kernel: &str) -> Result<Compiled> {
        Ok(Compiled {
            fatbin: self.file(kernel, "fatbin"),
            warnings: fs::read_to_string(self.file(kernel, "warnings"))?,
        })
    }

    fn file(&self, kernel: &str, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{}.{extension}", kernel.replace('/', ".")))
    }
}
