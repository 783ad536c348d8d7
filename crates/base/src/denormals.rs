//! Decaying recursions end in denormal numbers, which x86 processors compute many times slower.

use std::marker::PhantomData;

/// While this lives, denormal results on the calling thread become zero.
pub struct FlushToZero {
    previous: u32,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl FlushToZero {
    pub fn enable() -> Self {
        Self {
            previous: update_control(|control| control | 1 << 15),
            stays_on_its_thread: PhantomData,
        }
    }
}

impl Drop for FlushToZero {
    fn drop(&mut self) {
        update_control(|_| self.previous);
    }
}

/// Rewrites MXCSR and returns what it held.
#[cfg(target_arch = "x86_64")]
fn update_control(update: impl FnOnce(u32) -> u32) -> u32 {
    let mut previous = 0_u32;
    // SAFETY: both instructions touch only the four bytes given. Callers change no bit but
    // flush-to-zero, around arithmetic that steers no memory access.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut previous, options(nostack));
        let next = update(previous);
        std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const next, options(nostack));
    }
    previous
}

#[cfg(not(target_arch = "x86_64"))]
fn update_control(_: impl FnOnce(u32) -> u32) -> u32 {
    0
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn the_setting_ends_with_its_guard() {
        let halve_smallest = || black_box(black_box(f32::MIN_POSITIVE) / 2.0).to_bits();
        let guard = FlushToZero::enable();
        assert_eq!(halve_smallest(), 0);
        drop(guard);
        assert_ne!(halve_smallest(), 0);
    }
}
