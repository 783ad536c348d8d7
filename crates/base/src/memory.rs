//! Allocation that reports failure instead of aborting the host.

use bytemuck::Zeroable;

use crate::{Error, Result};

/// `length` zeros. Use this for everything whose size grows with the input.
pub fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec(length).map_err(|()| out_of_memory::<T>(length))?;
    prefer_huge_pages(&mut values);
    Ok(values)
}

/// `length` copies of a value.
pub fn filled<T: Clone>(length: usize, value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, length)?;
    values.resize(length, value);
    Ok(values)
}

/// Makes room for `additional` more values.
pub fn reserve<T>(values: &mut Vec<T>, additional: usize) -> Result<()> {
    (values.try_reserve(additional)).map_err(|_| out_of_memory::<T>(additional))
}

fn out_of_memory<T>(length: usize) -> Error {
    let bytes = length.saturating_mul(size_of::<T>());
    Error::OutOfMemory { bytes }
}

/// Makes the first touch of a large new block cheaper: it costs more than filtering the block.
#[cfg(target_os = "linux")]
pub fn prefer_huge_pages<T>(block: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = block.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(block).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `block`, and this advice leaves its contents alone.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_size_is_an_error() {
        let bytes = 1 << 62;
        assert_eq!(zeroed::<u32>(bytes / 4), Err(Error::OutOfMemory { bytes }));
        assert_eq!(filled(bytes, 1_u8), Err(Error::OutOfMemory { bytes }));
    }
}
