//! An image whose slices lie in one file or several.

use lumex_base::{Error, Monitor, Result, Source, Warning, threads};
use rayon::prelude::*;

use super::{Layout, extension, meta, tiff, unknown_format};

/// Enough of a file to tell its format.
const OPENING_BYTES: u64 = 4096;

/// Holds no open file, since a stack may have more than a process can open.
enum File {
    Meta(Box<meta::Reader>),
    Tiff(tiff::Reader),
}

impl File {
    fn open(name: &str) -> Result<Self> {
        let source = Source::open(name)?;
        let opening = source.bytes(0, source.length().min(OPENING_BYTES), "its header")?;
        if tiff::is_signature(&opening) {
            tiff::Reader::open(&source).map(Self::Tiff)
        } else if opening.is_empty() {
            Err(source.truncated("it is empty"))
        } else if matches!(extension(name).as_str(), "mha" | "mhd")
            || opening.windows(5).any(|word| word == b"NDims")
        {
            meta::Reader::open(&source).map(|reader| Self::Meta(reader.into()))
        } else {
            let wanted = "a MetaImage (.mha, or the .mhd of a .raw file) or a TIFF file";
            Err(unknown_format(name, wanted))
        }
    }

    fn layout(&self) -> Layout {
        match self {
            Self::Meta(reader) => reader.layout,
            Self::Tiff(reader) => reader.layout,
        }
    }

    fn warning(&self) -> Option<Warning> {
        match self {
            Self::Meta(reader) => reader.warning(),
            Self::Tiff(_) => None,
        }
    }

    fn read(&self, target: &mut [u8], monitor: &Monitor) -> Result<()> {
        match self {
            Self::Meta(reader) => reader.read(target, monitor),
            Self::Tiff(reader) => reader.read(target, monitor),
        }
    }
}

pub struct Stack {
    /// With the first file's spacing and origin.
    pub layout: Layout,
    files: Vec<File>,
}

impl Stack {
    /// Reads and checks every header.
    pub fn open(names: &[String]) -> Result<Self> {
        let open = |name: &String| File::open(name);
        // All are kept, so that the failure reported is always the first.
        let files: Vec<_> = threads::pool()?.install(|| names.par_iter().map(open).collect());
        let files = files.into_iter().collect::<Result<Vec<_>>>()?;
        let first = files[0].layout();
        let mut layout = first;
        for (name, file) in names.iter().zip(&files).skip(1) {
            let next = file.layout();
            let is_plain = |layout: Layout| layout.shape().len() <= 3;
            let fits = next.class == first.class && next.size[..2] == first.size[..2];
            if !(fits && is_plain(first) && is_plain(next)) {
                let message = format!(
                    "the files of a stack must hold slices of one size and class, without channels \
                     or frames, but '{}' is {} and '{name}' is {}",
                    names[0],
                    first.describe(),
                    next.describe()
                );
                return Err(Error::rejected("unequalSlices", message));
            }
            layout.size[2] += next.size[2];
        }
        layout.check_limit(&Source::open(&names[0])?)?;
        Ok(Self { layout, files })
    }

    /// `target` has the bytes of [`Self::layout`], aligned for its class.
    pub fn read(&self, mut target: &mut [u8], monitor: &Monitor) -> Result<()> {
        monitor.begin(target.len());
        if let Some(warning) = self.files.iter().find_map(File::warning) {
            monitor.warn(warning);
        }
        let share = |file: &File| target.split_off_mut(..file.layout().bytes());
        let shares: Vec<_> = self.files.iter().filter_map(share).collect();
        (self.files.par_iter().zip(shares)).try_for_each(|(file, share)| file.read(share, monitor))
    }
}
