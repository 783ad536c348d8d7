//! The compiled CUDA kernels of Lumex, embedded so that a MEX file needs only the driver.
//!
//! `kernels/<folder>/<file>.cu` appears as the static `<folder>::<FILE>`. The linker keeps only
//! the fatbins that a MEX file names.

/// One kernel file, compiled for every one of [`ARCHITECTURES`].
pub struct Fatbin {
    /// The path under `kernels/` without its extension, such as `csdd/score`.
    pub name: &'static str,
    /// Aligned to 16 bytes, as the driver expects. Empty in a CPU-only build.
    pub bytes: &'static [u8],
}

#[repr(C, align(16))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! fatbin {
    ($name:literal, $file:literal) => {{
        static BYTES: &crate::Aligned<[u8]> =
            &crate::Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $file)));
        crate::Fatbin {
            name: $name,
            bytes: &BYTES.0,
        }
    }};
}

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

// Cargo does not run the tests of a build script.
#[cfg(test)]
#[path = "../build"]
mod build {
    mod architectures;
    mod sources;
}
