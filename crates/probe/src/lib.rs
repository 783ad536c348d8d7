//! A MEX file for `tests/boundary`. It reaches the parts of the host and GPU layers that no public
//! function should: panics, faults, impossible sizes, and every kind of value.
#![cfg(any(feature = "octave", feature = "matlab"))]

mod failures;
mod gpu;
mod values;

lumex_mex::gateway!("probe", {
    "conjugate" => values::conjugate,
    "copy" => values::copy,
    "mirror" => values::mirror,
    "store" => values::store,
    "fetch" => values::fetch,
    "discard" => values::discard,
    "panic" => failures::panic,
    "zeros" => failures::zeros,
    "scratch" => failures::scratch,
    "linger" => failures::linger,
    "roundTrip" => gpu::round_trip,
    "pipeline" => gpu::pipeline,
    "fault" => gpu::fault,
});
