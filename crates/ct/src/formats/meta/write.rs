//! Writing MHA and MHD files. Pieces are compressed on all threads, and joined into one zlib stream.

use std::borrow::Cow;
use std::io::{Seek, Write};
use std::path::Path;

use lumex_base::{Class, Error, Monitor, Result, describe_number, files, for_class, memory};
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};

use super::ELEMENT_TYPES;
use super::deflate::{self, EMPTY_LAST_BLOCK, ZLIB_OPENING};
use crate::formats::Image;
use crate::formats::bytes::PIECE;

const PIECES_PER_THREAD: usize = 4;

pub fn write_joined(name: &str, image: Image, compress: bool, monitor: &Monitor) -> Result<()> {
    let failed = |cause| files::cannot_write(name, cause);
    files::replace(name, |file| {
        let header = |bytes| header(image, compress.then_some(bytes), "LOCAL");
        file.write_all(header(0).as_bytes()).map_err(failed)?;
        let bytes = write_data(name, file, image, compress, monitor)?;
        file.rewind().map_err(failed)?;
        file.write_all(header(bytes).as_bytes()).map_err(failed)
    })
}

/// The data goes beside the header, into a `.raw` or `.zraw` file.
pub fn write_apart(name: &str, image: Image, compress: bool, monitor: &Monitor) -> Result<()> {
    let data_path = Path::new(name).with_extension(if compress { "zraw" } else { "raw" });
    let (data_name, reference) = (data_path.to_string_lossy(), reference_to(&data_path)?);
    files::replace(name, |file| {
        let mut bytes = 0;
        files::replace(&data_name, |data| {
            write_data(&data_name, data, image, compress, monitor).map(|count| bytes = count)
        })?;
        let header = header(image, compress.then_some(bytes), &reference);
        (file.write_all(header.as_bytes())).map_err(|cause| files::cannot_write(name, cause))
    })
}

/// How a header names the data file beside it.
fn reference_to(path: &Path) -> Result<String> {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    if file.contains(|letter: char| letter.is_control() || "%\\\"".contains(letter)) {
        return Err(Error::bad_value(format!(
            "file must have no %, \\, \" or control character in its name, since an MHD header \
             cannot refer to '{file}'; rename it, or write an .mha file"
        )));
    }
    // Readers take these openings for keywords, or skip them.
    let is_keyword = |word| file.to_uppercase().starts_with(word);
    let is_plain =
        file.starts_with(char::is_alphanumeric) && !is_keyword("LIST") && !is_keyword("LOCAL");
    Ok(format!("{}{file}", if is_plain { "" } else { "./" }))
}

/// Its length does not depend on the value of `compressed_bytes`, which is known last.
fn header(image: Image, compressed_bytes: Option<u64>, data_file: &str) -> String {
    let rank = if image.frames > 1 { 4 } else { 3 };
    let list = |values: &[f64]| {
        let values: Vec<_> = values.iter().copied().map(describe_number).collect();
        values.join(" ")
    };
    let axes = |[x, y, z]: [f64; 3], frames| list(&[x, y, z, frames][..rank]);
    let flag = |value| String::from(if value { "True" } else { "False" });
    let identity = (0..rank * rank).map(|index| f64::from(index % (rank + 1) == 0));
    let class = match image.elements.class() {
        Class::Logical => Class::Uint8,
        class => class,
    };
    let element_type = ELEMENT_TYPES.iter().find(|known| known.1 == class);
    let sizes = image.grid.size.map(|size| size as f64);
    let channels = (image.channels > 1).then(|| image.channels.to_string());
    let padded_size = compressed_bytes.map(|bytes| format!("{bytes:<20}"));
    let entries = [
        ("ObjectType", Some("Image".into())),
        ("NDims", Some(rank.to_string())),
        ("BinaryData", Some(flag(true))),
        (
            "BinaryDataByteOrderMSB",
            Some(flag(cfg!(target_endian = "big"))),
        ),
        ("CompressedData", Some(flag(compressed_bytes.is_some()))),
        ("CompressedDataSize", padded_size),
        ("TransformMatrix", Some(list(&identity.collect::<Vec<_>>()))),
        ("Offset", Some(axes(image.grid.origin, 0.0))),
        ("ElementSpacing", Some(axes(image.grid.spacing, 1.0))),
        ("DimSize", Some(axes(sizes, image.frames as f64))),
        ("ElementNumberOfChannels", channels),
        ("ElementType", element_type.map(|known| known.0.into())),
        ("ElementDataFile", Some(data_file.into())),
    ];
    let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", value?));
    entries.into_iter().filter_map(line).collect()
}

/// Some voxels of one frame, ready for the file.
struct Piece<'a> {
    stored: Cow<'a, [u8]>,
    /// Of the bytes before compression.
    length: usize,
    checksum: u32,
}

/// Returns the number of bytes written.
fn write_data(
    name: &str,
    file: &mut (impl Write + Send),
    image: Image,
    compress: bool,
    monitor: &Monitor,
) -> Result<u64> {
    let voxels = image.grid.count();
    let piece_voxels = PIECE.div_ceil(image.channels * image.elements.class().size());
    let frame_pieces = voxels.div_ceil(piece_voxels);
    let prepare = |index: usize| {
        let first = index % frame_pieces * piece_voxels;
        let count = piece_voxels.min(voxels - first);
        let plain = interleaved(image, index / frame_pieces, first, count)?;
        let length = plain.len();
        let (checksum, stored) = match compress {
            true => (adler32(1, &plain), deflate::blocks(&plain)?.into()),
            false => (0, plain),
        };
        monitor.advance(length)?;
        Ok(Piece {
            stored,
            length,
            checksum,
        })
    };

    let (mut written, mut checksum) = (0, 1);
    let mut put = |bytes: &[u8]| {
        written += bytes.len() as u64;
        (file.write_all(bytes)).map_err(|cause| files::cannot_write(name, cause))
    };
    monitor.begin(image.elements.bytes().len());
    if compress {
        put(&ZLIB_OPENING)?;
    }
    let pieces = frame_pieces * image.frames;
    let batch = PIECES_PER_THREAD * rayon::current_num_threads();
    let mut ready: Vec<Piece> = Vec::new();
    // One batch is written while the next is prepared; the last to be prepared is empty.
    for first in (0..pieces + batch).step_by(batch) {
        let indices = first..pieces.min(first + batch);
        let (outcome, next) = rayon::join(
            || ready.iter().try_for_each(|piece| put(&piece.stored)),
            || indices.into_par_iter().map(prepare).collect::<Result<_>>(),
        );
        ready = outcome.and(next)?;
        for piece in &ready {
            checksum = adler32_combine(checksum, piece.checksum, piece.length as u64);
        }
    }
    if compress {
        put(&EMPTY_LAST_BLOCK)?;
        put(&checksum.to_be_bytes())?;
    }
    Ok(written)
}

/// The bytes of `count` voxels from the `first`, each with all its channels.
fn interleaved(
    image: Image<'_>,
    frame: usize,
    first: usize,
    count: usize,
) -> Result<Cow<'_, [u8]>> {
    let Image { channels, .. } = image;
    let run = |channel| {
        let start = (frame * channels + channel) * image.grid.count() + first;
        image.elements.slice(start..start + count)
    };
    if channels == 1 {
        return Ok(run(0).bytes().into());
    }
    let mut bytes = memory::zeroed(run(0).bytes().len() * channels)?;
    for_class!(image.elements.class(), E => {
        let (values, _) = bytes.as_chunks_mut::<{ size_of::<E>() }>();
        for channel in 0..channels {
            let places = values[channel..].iter_mut().step_by(channels);
            for (place, value) in places.zip(run(channel).values::<E>()) {
                *place = value.to_ne_bytes();
            }
        }
    });
    Ok(bytes.into())
}
