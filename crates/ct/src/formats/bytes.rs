//! Bringing stored bytes into an array.

use std::io::{self, Read};

use lumex_base::{Monitor, Result, Source};
use rayon::prelude::*;

/// The bytes that one task handles; a multiple of every element's size.
pub const PIECE: usize = 1 << 20;
/// Deflate's best: 258 bytes from two bits.
pub const GREATEST_DEFLATION: u64 = 1032;

/// How the bytes of each stored element are ordered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub element_size: usize,
    pub is_big_endian: bool,
}

impl Order {
    /// `bytes` must be aligned as its elements are.
    pub fn make_native(self, bytes: &mut [u8]) {
        fn swap<T: bytemuck::Pod>(bytes: &mut [u8], swapped: impl Fn(T) -> T) {
            for value in bytemuck::cast_slice_mut(bytes) {
                *value = swapped(*value);
            }
        }
        match self.element_size {
            _ if self.is_big_endian == cfg!(target_endian = "big") => {}
            2 => swap(bytes, u16::swap_bytes),
            4 => swap(bytes, u32::swap_bytes),
            8 => swap(bytes, u64::swap_bytes),
            _ => {}
        }
    }
}

/// Reads uncompressed elements from `start`, on all threads.
pub fn read_plain(
    source: &Source,
    start: u64,
    order: Order,
    target: &mut [u8],
    monitor: &Monitor,
) -> Result<()> {
    (target.par_chunks_mut(PIECE).enumerate()).try_for_each(|(index, piece)| {
        source.fill(start + (index * PIECE) as u64, piece)?;
        order.make_native(piece);
        monitor.advance(piece.len())
    })
}

/// A file as a stream that can outlive the borrow of its source.
pub struct Cursor {
    pub source: Source,
    pub position: u64,
}

impl Cursor {
    pub fn new(source: &Source, position: u64) -> Self {
        let source = source.clone();
        Self { source, position }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.position..self.source.length();
        let count = match rest.is_empty() {
            true => 0,
            false => self.source.section(rest).read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}
