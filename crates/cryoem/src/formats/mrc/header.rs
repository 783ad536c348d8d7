//! The first 1024 bytes.

use std::array::from_fn;

use lumex_base::{Error, Result, Source};

use super::Mode;

pub const LENGTH: usize = 1024;
pub const LABEL_LENGTH: usize = 80;

/// The offsets of the fields.
pub mod at {
    pub const SIZE: usize = 0;
    pub const MODE: usize = 12;
    pub const START: usize = 16;
    pub const SAMPLING: usize = 28;
    pub const CELL: usize = 40;
    pub const CELL_ANGLES: usize = 52;
    pub const AXES: usize = 64;
    pub const MIN_MAX_MEAN: usize = 76;
    pub const SPACE_GROUP: usize = 88;
    pub const EXTENDED_BYTES: usize = 92;
    pub const EXTENDED_TYPE: usize = 104;
    pub const VERSION: usize = 108;
    pub const IMOD_STAMP: usize = 152;
    pub const IMOD_FLAGS: usize = 156;
    pub const ORIGIN: usize = 196;
    pub const IDENTIFIER: usize = 208;
    pub const STAMP: usize = 212;
    pub const RMS: usize = 216;
    pub const LABEL_COUNT: usize = 220;
    pub const LABELS: usize = 224;
}

const IMOD_STAMP: i32 = i32::from_le_bytes(*b"IMOD");

/// Triples are along x, y and z, unless they are called stored.
#[derive(Debug, Clone)]
pub struct Header {
    /// Columns, rows and sections.
    pub stored_size: [usize; 3],
    /// The axis, from 0, along which the columns, the rows and the sections advance.
    pub axes: [usize; 3],
    pub mode: Mode,
    pub is_big_endian: bool,
    pub start: [i32; 3],
    /// NaN where the file gives none.
    pub voxel_size: [f64; 3],
    pub cell_angles: [f32; 3],
    pub origin: [f32; 3],
    pub space_group: i32,
    pub extended_bytes: usize,
    pub extended_type: String,
    pub labels: Vec<String>,
}

impl Header {
    /// A stamp that is blank, or that gives nonsense, leaves the numbers to tell the byte order.
    pub fn parse(bytes: &[u8; LENGTH], source: &Source) -> Result<Self> {
        let stamp = bytes[at::STAMP];
        let [stamped, other] = [stamp == 0x11, stamp != 0x11].map(|is_big_endian| Fields {
            bytes,
            is_big_endian,
        });
        match [&stamped, &other].map(|fields| fields.header(source)) {
            [Ok(first), Ok(second)] => {
                let is_stamped = matches!(stamp, 0x11 | 0x44);
                let prefers_first = is_stamped || first.file_bytes() <= second.file_bytes();
                Ok(if prefers_first { first } else { second })
            }
            [Ok(header), _] | [_, Ok(header)] => Ok(header),
            [Err(error), _] if stamped.is_plausible() => Err(error),
            [_, Err(error)] if other.is_plausible() => Err(error),
            [Err(error), _] if bytes[at::IDENTIFIER..].starts_with(b"MAP") => Err(error),
            _ => Err(not_mrc(source)),
        }
    }

    pub fn size(&self) -> [usize; 3] {
        along_xyz(self.stored_size, self.axes)
    }

    /// The one size that the voxels have, if they are cubes, or squares in images.
    pub fn pixel_size(&self) -> Option<f64> {
        let [x, y, z] = self.voxel_size;
        let is_as_x = |other: f64| (other - x).abs() <= 1e-4 * x || other.is_nan() && x.is_nan();
        let is_flat = self.space_group == 0 || self.size()[2] == 1;
        (is_as_x(y) && (is_flat || is_as_x(z))).then_some(x)
    }

    pub fn data_start(&self) -> u64 {
        (LENGTH + self.extended_bytes) as u64
    }

    pub fn section_bytes(&self) -> u64 {
        let [columns, rows, _] = self.stored_size;
        (self.mode.stored_bytes(columns) as u64).saturating_mul(rows as u64)
    }

    /// The length of the whole file, uncompressed.
    pub fn file_bytes(&self) -> u64 {
        let data = self
            .section_bytes()
            .saturating_mul(self.stored_size[2] as u64);
        data.saturating_add(self.data_start())
    }

    /// For messages.
    pub fn describe(&self) -> String {
        let ([columns, rows, sections], mode) = (self.stored_size, self.mode.number());
        format!("its header and {columns}x{rows}x{sections} pixels of mode {mode}")
    }
}

/// Whether the start of a file, padded with zeros, cannot be that of an MRC file.
pub fn is_foreign(bytes: &[u8; LENGTH]) -> bool {
    let is_plausible = |is_big_endian| {
        Fields {
            bytes,
            is_big_endian,
        }
        .is_plausible()
    };
    bytes.iter().any(|&byte| byte != 0) && !is_plausible(false) && !is_plausible(true)
}

pub fn not_mrc(source: &Source) -> Error {
    let name = source.name();
    let message = format!("'{name}' is not an MRC file: its first bytes give no size and mode");
    Error::rejected("unknownFormat", message)
}

pub fn along_xyz<T: Copy>(stored: [T; 3], axes: [usize; 3]) -> [T; 3] {
    let mut ordered = stored;
    for (value, axis) in stored.into_iter().zip(axes) {
        ordered[axis] = value;
    }
    ordered
}

/// The header's bytes, taken in one order.
struct Fields<'a> {
    bytes: &'a [u8; LENGTH],
    is_big_endian: bool,
}

impl Fields<'_> {
    fn integer(&self, offset: usize) -> i32 {
        let word = from_fn(|index| self.bytes[offset + index]);
        match self.is_big_endian {
            true => i32::from_be_bytes(word),
            false => i32::from_le_bytes(word),
        }
    }

    fn integers(&self, offset: usize) -> [i32; 3] {
        from_fn(|index| self.integer(offset + 4 * index))
    }

    fn reals(&self, offset: usize) -> [f32; 3] {
        self.integers(offset)
            .map(|bits| f32::from_bits(bits as u32))
    }

    fn text(&self, offset: usize, length: usize) -> String {
        let text = String::from_utf8_lossy(&self.bytes[offset..offset + length]);
        text.replace(char::is_control, " ").trim().into()
    }

    /// Whether this looks like a damaged MRC file rather than another kind.
    fn is_plausible(&self) -> bool {
        let sizes = self.integers(at::SIZE);
        (0..256).contains(&self.integer(at::MODE))
            && sizes.iter().any(|&length| length != 0)
            && sizes.iter().all(|length| length.unsigned_abs() < 1 << 24)
    }

    fn mode(&self, source: &Source) -> Result<Mode> {
        let number = self.integer(at::MODE);
        let mode = Mode::of(number).ok_or_else(|| {
            source.unsupported(format!("its mode is {number}; {} are read", Mode::KNOWN))
        })?;
        // IMOD says which bytes it wrote. Before it did, only the range of the values tells.
        let [min, max, _] = self.reals(at::MIN_MAX_MEAN);
        let is_unsigned = match self.integer(at::IMOD_STAMP) {
            IMOD_STAMP => self.integer(at::IMOD_FLAGS) & 1 == 0,
            _ => min >= 0.0 && max > 127.0 && max <= 255.0,
        };
        Ok(if mode == Mode::Int8 && is_unsigned {
            Mode::Uint8
        } else {
            mode
        })
    }

    fn header(&self, source: &Source) -> Result<Header> {
        let (mode, size) = (self.mode(source)?, self.integers(at::SIZE));
        if size.iter().any(|&length| length < 1) {
            return Err(source.bad(format!("its size is {size:?}, but each must be 1 or more")));
        }
        let axes = match self.integers(at::AXES) {
            [0, 0, 0] => [0, 1, 2],
            axes if (1..=3).all(|axis| axes.contains(&axis)) => axes.map(|axis| axis as usize - 1),
            axes => {
                return Err(source.bad(format!(
                    "its axis order is {axes:?}, but must hold 1, 2 and 3"
                )));
            }
        };
        let extended = self.integer(at::EXTENDED_BYTES);
        let extended_bytes = usize::try_from(extended)
            .map_err(|_| source.bad(format!("its extended header has {extended} bytes")))?;
        let (cell, sampling) = (self.reals(at::CELL), self.integers(at::SAMPLING));
        let labels = (0..self.integer(at::LABEL_COUNT).clamp(0, 10) as usize)
            .map(|index| self.text(at::LABELS + index * LABEL_LENGTH, LABEL_LENGTH));
        Ok(Header {
            stored_size: size.map(|length| length as usize),
            axes,
            mode,
            is_big_endian: self.is_big_endian,
            start: along_xyz(self.integers(at::START), axes),
            voxel_size: from_fn(|axis| spacing(cell[axis], sampling[axis])),
            cell_angles: self.reals(at::CELL_ANGLES),
            origin: self.reals(at::ORIGIN),
            space_group: self.integer(at::SPACE_GROUP),
            extended_bytes,
            extended_type: self.text(at::EXTENDED_TYPE, 4),
            labels: labels.filter(|label| !label.is_empty()).collect(),
        })
    }
}

/// The shortest decimal that gives this cell in single, so that 1.31 comes back as 1.31.
fn spacing(cell: f32, samples: i32) -> f64 {
    if !(cell.is_finite() && cell > 0.0 && samples > 0) {
        return f64::NAN;
    }
    let quotient = f64::from(cell) / f64::from(samples);
    (0..9)
        .filter_map(|digits| format!("{quotient:.digits$e}").parse().ok())
        .find(|rounded: &f64| (rounded * f64::from(samples)) as f32 == cell)
        .unwrap_or(quotient)
}
