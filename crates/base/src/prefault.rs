//! Has the system supply the pages of a block that the host is about to allocate and fill.
//!
//! Octave does that on one thread, a small page at a time, and the faults take most of it. glibc
//! maps a large block anew, and Linux gives it the place that one of its size has just left. So the
//! address is known beforehand. Only advice is given: a wrong guess costs time, and changes no byte.

use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{ptr, thread};

use crate::memory::HUGE_PAGE;
use crate::threads;

/// glibc may take a smaller block from its heap.
const LEAST_BYTES: usize = 32 << 20;
/// More were no faster.
const MOST_THREADS: usize = 3;

/// Threads work on the block while this lives.
pub struct Prefault {
    pages_left: Arc<AtomicUsize>,
}

impl Prefault {
    /// Call it just before the allocation, on the thread that makes it.
    pub fn next_allocation(bytes: usize) -> Option<Self> {
        if bytes <= LEAST_BYTES {
            return None;
        }
        let pool = threads::pool().ok()?;
        let mut trial = Vec::<u8>::new();
        trial.try_reserve_exact(bytes).ok()?;
        let address = black_box(trial.as_ptr()).addr();
        let start = address.next_multiple_of(HUGE_PAGE);
        let pages = (address + bytes - start) / HUGE_PAGE;
        let pages_left = Arc::new(AtomicUsize::new(pages));
        drop(trial);

        // The host's thread is busy too. Without a spare one, it takes its own faults, but fewer.
        let spare = MOST_THREADS.min(pool.current_num_threads() - 1);
        for _ in 0..spare.max(1) {
            let pages_left = Arc::clone(&pages_left);
            pool.spawn(move || {
                ask_for_huge_pages(start, pages, &pages_left);
                if spare > 0 {
                    supply(start, &pages_left);
                }
            });
        }
        Some(Self { pages_left })
    }
}

impl Drop for Prefault {
    fn drop(&mut self) {
        self.pages_left.store(0, Relaxed);
    }
}

fn advise(start: usize, pages: usize, advice: libc::c_int) -> bool {
    // SAFETY: no advice given here changes what memory holds, and the system checks the range.
    unsafe {
        libc::madvise(
            ptr::without_provenance_mut(start),
            pages * HUGE_PAGE,
            advice,
        ) == 0
    }
}

fn ask_for_huge_pages(start: usize, pages: usize, pages_left: &AtomicUsize) {
    // It fails until the block is there.
    while pages_left.load(Relaxed) > 0 && !advise(start, pages, libc::MADV_HUGEPAGE) {
        thread::sleep(Duration::from_micros(50));
    }
}

/// From the last page down, while the host fills from the first up.
fn supply(start: usize, pages_left: &AtomicUsize) {
    while let Ok(left) = pages_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)) {
        advise(start + (left - 1) * HUGE_PAGE, 1, libc::MADV_POPULATE_WRITE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_guess_leaves_another_blocks_contents_alone() {
        if !std::path::Path::new("/sys/kernel/mm/transparent_hugepage").exists() {
            return eprintln!("skipped: this system has no huge pages");
        }
        let block: Vec<u32> = (0..3 << 20).collect();
        let start = block.as_ptr().addr().next_multiple_of(HUGE_PAGE);
        let pages_left = AtomicUsize::new(4);
        ask_for_huge_pages(start, 4, &pages_left);
        supply(start, &pages_left);
        assert_eq!(pages_left.into_inner(), 0);
        assert!(block.iter().copied().eq(0..3 << 20));
    }

    #[test]
    fn the_wait_for_a_block_that_never_comes_ends_with_the_guard() {
        let pages_left = Arc::new(AtomicUsize::new(4));
        let guard = Prefault {
            pages_left: Arc::clone(&pages_left),
        };
        // Nothing is ever mapped at address 0.
        let waiting = thread::spawn(move || ask_for_huge_pages(0, 4, &pages_left));
        thread::sleep(Duration::from_millis(5));
        assert!(!waiting.is_finished());
        drop(guard);
        waiting.join().unwrap();
    }

    #[test]
    fn small_and_impossible_blocks_are_left_to_the_host() {
        assert!(Prefault::next_allocation(LEAST_BYTES).is_none());
        assert!(Prefault::next_allocation(1 << 60).is_none());
    }
}
