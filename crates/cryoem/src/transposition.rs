//! Transposition of complex planes on the GPU, as between the two passes of a 2-D transform.

use lumex_base::{Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr, Span};
use lumex_kernels::cryoem::TRANSPOSITION;
use num_complex::Complex;

/// As in `kernels/cryoem/transposition.cuh`.
pub const TILE: usize = 32;
const THREADS: u32 = 256;

#[derive(Clone, Copy)]
#[repr(C)]
struct Transposition<T> {
    from: Ptr<Complex<T>>,
    to: Ptr<Complex<T>>,
    size: [i32; 2],
}

/// A block for each tile of so many planes.
pub fn tiles(size: [usize; 2], planes: usize) -> Launch {
    Launch {
        blocks: size[0].div_ceil(TILE) * size[1].div_ceil(TILE) * planes,
        threads_per_block: THREADS,
    }
}

/// Queues the transposition of all the planes in `from`, which have `size[0]` fastest.
pub fn transpose<T: Real>(
    gpu: &Gpu,
    from: Span<Complex<T>>,
    to: Span<Complex<T>>,
    size: [usize; 2],
) -> Result<()> {
    assert!(to.len() >= from.len());
    let transposition = Transposition {
        from: from.ptr(),
        to: to.ptr(),
        size: size.map(|length| length as i32),
    };
    let launch = tiles(size, from.len() / (size[0] * size[1]));
    (gpu.kernel_in::<T>(&TRANSPOSITION, "transpose")?).launch(launch, &transposition)
}
