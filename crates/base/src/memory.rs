//! Allocation that reports failure instead of aborting the host.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::{Error, Result, cancellation};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// `length` zeros. Use this for everything whose size grows with the input.
pub fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    cancellation::check()?;
    let mut values = bytemuck::try_zeroed_vec(length).map_err(|()| out_of_memory::<T>(length))?;
    prefer_huge_pages(&mut values);
    Ok(values)
}

/// `length` copies of a value.
pub fn filled<T: Copy + Send + Sync>(length: usize, value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, length)?;
    let spare = &mut values.spare_capacity_mut()[..length];
    touch(spare, value)?;
    // SAFETY: `touch` has initialised that many.
    unsafe { values.set_len(length) };
    Ok(values)
}

/// The values themselves if they are owned, else a copy.
pub fn owned<T: Zeroable + Copy + Send + Sync>(values: Cow<[T]>) -> Result<Vec<T>> {
    let Cow::Borrowed(source) = values else {
        return Ok(values.into_owned());
    };
    let (mut copy, piece) = (zeroed(source.len())?, HUGE_PAGE / size_of::<T>());
    (copy.par_chunks_mut(piece).zip(source.par_chunks(piece)))
        .try_for_each(|(to, from)| cancellation::check().map(|()| to.copy_from_slice(from)))?;
    Ok(copy)
}

/// Initialises a new block on all threads, since its first touch costs more than filtering it.
pub fn touch<T: Copy + Send + Sync>(block: &mut [MaybeUninit<T>], value: T) -> Result<&mut [T]> {
    prefer_huge_pages(block);
    // Two threads that fault on one huge page would each have the system clear it.
    let to_boundary = (block.as_ptr().addr()).wrapping_neg() % HUGE_PAGE / size_of::<T>();
    let (head, pages) = block.split_at_mut(to_boundary.min(block.len()));
    let pieces = pages
        .par_chunks_mut(HUGE_PAGE / size_of::<T>())
        .chain([head]);
    pieces.try_for_each(|piece| {
        cancellation::check().map(|()| piece.fill(MaybeUninit::new(value)))
    })?;
    // SAFETY: every element has just been written.
    Ok(unsafe { &mut *(std::ptr::from_mut(block) as *mut [T]) })
}

/// As [`touch`] with zeros, but leaves whole huge pages for the system to clear when they are first
/// used, which a download from the GPU then does while kernels run.
pub fn zero_lazily(block: &mut [MaybeUninit<u8>]) -> Result<&mut [u8]> {
    let to_boundary = (block.as_ptr().addr()).wrapping_neg() % HUGE_PAGE;
    let (head, rest) = block.split_at_mut(to_boundary.min(block.len()));
    let (pages, tail) = rest.split_at_mut(rest.len() / HUGE_PAGE * HUGE_PAGE);
    let pages = if discard(pages) { &mut [] } else { pages };
    for part in [head, pages, tail] {
        touch(part, 0)?;
    }
    // SAFETY: every byte has been written, or lies in a page that the system supplies anew.
    Ok(unsafe { &mut *(std::ptr::from_mut(block) as *mut [u8]) })
}

/// Whether these whole pages of the heap now read as zeros.
#[cfg(target_os = "linux")]
fn discard(pages: &mut [MaybeUninit<u8>]) -> bool {
    prefer_huge_pages(pages);
    // SAFETY: the range is ours alone, and holds nothing yet.
    unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_DONTNEED) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn discard(_: &mut [MaybeUninit<u8>]) -> bool {
    false
}

/// Makes room for `additional` more values.
pub fn reserve<T>(values: &mut Vec<T>, additional: usize) -> Result<()> {
    cancellation::check()?;
    let length = values.len().saturating_add(additional);
    (values.try_reserve(additional)).map_err(|_| out_of_memory::<T>(length))
}

pub fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    reserve(values, 1).map(|()| values.push(value))
}

/// Ends at the first failure.
pub fn collected<T>(items: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut items) = (Vec::new(), items.into_iter());
    reserve(&mut values, items.size_hint().0)?;
    items.try_for_each(|item| push(&mut values, item?))?;
    Ok(values)
}

/// A copy of texts, end to end.
pub fn joined(texts: &[impl AsRef<str>]) -> Result<String> {
    cancellation::check()?;
    let texts = texts.iter().map(AsRef::as_ref);
    let (mut whole, bytes) = (String::new(), texts.clone().map(str::len).sum());
    (whole.try_reserve_exact(bytes)).map_err(|_| Error::OutOfMemory { bytes })?;
    whole.extend(texts);
    Ok(whole)
}

fn out_of_memory<T>(length: usize) -> Error {
    let bytes = length.saturating_mul(size_of::<T>());
    Error::OutOfMemory { bytes }
}

/// One fault then maps 2 MiB instead of 4 KiB.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(block: &mut [T]) {
    let start = block.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(block).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `block`, and this advice leaves its contents alone.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}

/// Hints that the cache line at any address will be used soon.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Hints that it will be used later, so that it waits in the second cache.
#[inline(always)]
pub fn prefetch_far(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Hints for a loop that reads a long array in order, and calls this every 256 bytes. The lines
/// ahead are requested from four pages at once, which memory delivers faster than one after another.
#[inline(always)]
pub fn stream_ahead(address: *const u8) {
    const PAGE: usize = 4096;
    const SPAN: usize = 4 * PAGE;
    let far = address.map_addr(|at| at / SPAN * SPAN + 2 * SPAN + at % SPAN / 4);
    // Has a page's address translated, and the processor's own prefetcher started, well ahead.
    prefetch_far(address.map_addr(|at| (at / PAGE + 32) * PAGE));
    for part in 0..4 {
        prefetch_far(far.wrapping_add(part * PAGE));
        prefetch(address.wrapping_add(512 + part * 64));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn used_memory_is_zeroed_lazily_and_its_neighbours_are_not() {
        for length in [0, 1000, 3 * HUGE_PAGE + 17] {
            let mut block = vec![MaybeUninit::new(7_u8); length + 2];
            let zeros = zero_lazily(&mut block[1..=length]).unwrap();
            assert!(zeros.len() == length && zeros.iter().all(|&byte| byte == 0));
            // SAFETY: the whole block was initialised.
            let ends = [0, length + 1].map(|index| unsafe { block[index].assume_init() });
            assert_eq!(ends, [7, 7]);
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        let bytes = 1 << 62;
        assert_eq!(zeroed::<u32>(bytes / 4), Err(Error::OutOfMemory { bytes }));
        assert_eq!(filled(bytes, 1_u8), Err(Error::OutOfMemory { bytes }));
    }
}
