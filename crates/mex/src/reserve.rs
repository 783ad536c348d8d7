//! Keeps a small allocation that fails from aborting the host, as Rust would have it do.
//!
//! Large blocks are asked for through `lumex_base::memory`, which can refuse. For all the rest, a
//! block is kept untouched. The first failure frees it and cancels the call, which then has that
//! much room in which to stop.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};
use std::thread;

use lumex_base::{Error, Result, cancellation};

const LAYOUT: Layout = Layout::new::<[u8; 64 << 20]>();
/// A larger request would leave too little.
const LARGEST_RESCUE: usize = LAYOUT.size() / 2;

static BLOCK: AtomicPtr<u8> = AtomicPtr::new(null_mut());
/// The threads that may be freeing it. A mutex would allocate on some systems.
static FREEING: AtomicUsize = AtomicUsize::new(0);
/// The size of a request that failed during this call, or 0.
static SHORTAGE: AtomicUsize = AtomicUsize::new(0);

/// Starts a call.
pub fn forget_shortage() {
    SHORTAGE.store(0, SeqCst);
}

/// Fails if the block has been spent, and there is still no room for another.
pub fn restore() -> Result<()> {
    if BLOCK.load(SeqCst).is_null() {
        // SAFETY: the layout is not empty.
        let block = unsafe { System.alloc(LAYOUT) };
        if block.is_null() {
            let bytes = LAYOUT.size();
            return Err(Error::OutOfMemory { bytes });
        }
        BLOCK.store(block, SeqCst);
    }
    Ok(())
}

/// Returns once the block is free, whichever thread frees it.
pub fn release() {
    FREEING.fetch_add(1, SeqCst);
    let block = BLOCK.swap(null_mut(), SeqCst);
    if !block.is_null() {
        // SAFETY: `restore` allocated it so, and the swap has made it ours alone.
        unsafe { System.dealloc(block, LAYOUT) };
    }
    FREEING.fetch_sub(1, SeqCst);
    while FREEING.load(SeqCst) > 0 {
        thread::yield_now();
    }
}

/// A call that a shortage has cancelled takes itself for interrupted.
pub fn true_cause(error: Error) -> Error {
    match (error, SHORTAGE.load(SeqCst)) {
        (Error::Interrupted, bytes @ 1..) => Error::OutOfMemory { bytes },
        (error, _) => error,
    }
}

#[inline]
fn rescued(bytes: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = allocate();
    if !block.is_null() || bytes > LARGEST_RESCUE {
        return block;
    }
    SHORTAGE.store(bytes, SeqCst);
    cancellation::set(true);
    release();
    allocate()
}

struct WithReserve;

#[global_allocator]
static ALLOCATOR: WithReserve = WithReserve;

// SAFETY: every request goes to the system's allocator as it came. One that fails changes nothing,
// so it may be repeated.
unsafe impl GlobalAlloc for WithReserve {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise, here and below.
        rescued(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        rescued(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        rescued(bytes, || unsafe { System.realloc(block, layout, bytes) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
