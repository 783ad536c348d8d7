//! Compressing pieces of one zlib stream independently.

use lumex_base::{Error, Result, memory};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Strategy};

pub const ZLIB_OPENING: [u8; 2] = [0x78, 0x5e];
pub const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// ITK's level. Level 1 has only fixed codes, which make noisy data larger.
const LEVEL: i32 = 2;
/// Negative for blocks without a zlib stream's opening and checksum.
const WINDOW_BITS: i32 = -15;
const SAMPLE_BYTES: usize = 16 << 10;

/// Blocks that end on a whole byte, and that others may follow.
pub fn blocks(plain: &[u8]) -> Result<Vec<u8>> {
    // Most of the time goes into the search for repeats, and measured data has none worth finding.
    let sample = &plain[plain.len().saturating_sub(SAMPLE_BYTES) / 2..];
    let sample = &sample[..sample.len().min(SAMPLE_BYTES)];
    let searched = compress(sample, Strategy::Default)?.len();
    let unsearched = compress(sample, Strategy::Rle)?.len();
    let is_noise = searched > sample.len() / 4 && unsearched <= searched + searched / 20;
    compress(
        plain,
        if is_noise {
            Strategy::Rle
        } else {
            Strategy::Default
        },
    )
}

fn compress(plain: &[u8], strategy: Strategy) -> Result<Vec<u8>> {
    let mut deflater = Deflate::new_with_config(DeflateConfig {
        level: LEVEL,
        window_bits: WINDOW_BITS,
        strategy,
        ..DeflateConfig::default()
    });
    let mut stored = memory::zeroed(plain.len() + plain.len() / 4 + 64)?;
    let outcome = deflater.compress(plain, &mut stored, DeflateFlush::SyncFlush);
    let length = deflater.total_out() as usize;
    if outcome.is_err() || length == stored.len() {
        return Err(Error::Internal(format!("deflate gave {outcome:?}")));
    }
    stored.truncate(length);
    Ok(stored)
}
