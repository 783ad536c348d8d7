//! The GPU back end. Lines are cut into chunks, one to a thread, in three launches:
//!
//! 1. `reduce` finds the state in which each sweep would leave each chunk, had it entered at rest;
//! 2. `scan` runs along each line's chunks, turning those into the true states on entry;
//! 3. `apply` filters every chunk from its entry states.

use lumex_base::{Real, Result};
use lumex_gpu::{Buffer, Gpu, Kernel, Launch, Ptr, Span};
use lumex_kernels::csdd::LINES;

use super::transition::{Matrix, State, matrix_of};
use super::{BACKWARD, FORWARD, Form, LineFilter, Lines, Padding, STATES, TAPS};

/// Samples in a chunk; `CHUNK` in `kernels/csdd/recurrence.cuh`.
pub const CHUNK: usize = 32;
const CHUNK_THREADS: u32 = 128;

#[derive(Clone, Copy)]
#[repr(C)]
struct Chunks<T> {
    source: Ptr<T>,
    target: Ptr<T>,
    states: Ptr<T>,
    lines: Lines,
    taps: [[T; TAPS]; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Scan<T> {
    source: Ptr<T>,
    states: Ptr<T>,
    lines: Lines,
    over_chunk: [Matrix<T>; 2],
    over_last_chunk: [Matrix<T>; 2],
    mirror: [Matrix<T>; 2],
    steady: [[T; STATES]; 2],
    padding: Padding,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Addition<T> {
    sum: Ptr<T>,
    term: Ptr<T>,
    length: usize,
}

fn chunk_count(lines: Lines) -> usize {
    lines.count() * lines.length.div_ceil(CHUNK)
}

/// The values of scratch space that filtering these lines takes.
pub fn state_length(filter: &LineFilter, lines: Lines) -> usize {
    2 * filter.state_count() * chunk_count(lines)
}

fn kernel<'a, T: Real>(gpu: &'a Gpu, stage: &str, form: Form) -> Result<Kernel<'a>> {
    let form = match form {
        Form::TwoSections => "two_sections",
        Form::ThreeSections => "three_sections",
        Form::Window => "window",
        Form::Direct => "direct",
    };
    gpu.kernel(&LINES, format!("{stage}_{form}_{}", T::KERNEL_SUFFIX))
}

/// `source` may be `target`.
pub fn filter<T: Real>(
    gpu: &Gpu,
    filter: &LineFilter,
    padding: Padding,
    lines: Lines,
    source: Span<T>,
    target: Span<T>,
) -> Result<()> {
    let states = gpu.allocate(state_length(filter, lines))?;
    find_entry_states(gpu, filter, padding, lines, source, &states)?;
    let chunks = Chunks {
        target: target.ptr(),
        ..chunks(filter, lines, source, &states)
    };
    let launch = Launch::covering(chunk_count(lines), CHUNK_THREADS);
    kernel::<T>(gpu, "apply", filter.form)?.launch(launch, &chunks)
}

fn chunks<T: Real>(
    filter: &LineFilter,
    lines: Lines,
    source: Span<T>,
    states: &Buffer<T>,
) -> Chunks<T> {
    Chunks {
        source: source.ptr(),
        target: Ptr::NULL,
        states: states.ptr(),
        lines,
        taps: filter.taps.map(|taps| taps.map(T::from_double)),
    }
}

/// Fills `states` (state × inner × chunk × outer × direction) by the first two launches.
pub fn find_entry_states<T: Real>(
    gpu: &Gpu,
    filter: &LineFilter,
    padding: Padding,
    lines: Lines,
    source: Span<T>,
    states: &Buffer<T>,
) -> Result<()> {
    let launch = Launch::covering(chunk_count(lines), CHUNK_THREADS);
    kernel::<T>(gpu, "reduce", filter.form)?
        .launch(launch, &chunks(filter, lines, source, states))?;

    let filter = filter.rounded::<T>();
    let stored = |state| rebase(filter.form, state);
    let over = |count| {
        [FORWARD, BACKWARD].map(|direction| {
            matrix_of(|state| stored(filter.run(direction, stored(state), 0.0, count).0))
        })
    };
    let steady = |direction| stored(filter.steady_state(direction)).map(T::from_double);
    let scan = Scan {
        source: source.ptr(),
        states: states.ptr(),
        lines,
        over_chunk: over(CHUNK),
        over_last_chunk: over((lines.length - 1) % CHUNK + 1),
        mirror: match padding {
            Padding::Symmetric => filter.mirror_matrices(lines.length),
            _ => Default::default(),
        },
        steady: [FORWARD, BACKWARD].map(steady),
        padding,
    };
    kernel::<T>(gpu, "scan", filter.form)?.launch(Launch::covering(lines.count(), 32), &scan)
}

/// Converts a state to how it is stored, or back. The direct form's four values are nearly equal,
/// and its transition over a chunk would cancel badly on them, so their differences are stored.
fn rebase(form: Form, mut state: State) -> State {
    if form == Form::Direct {
        for depth in 1..4 {
            for k in (depth..4).rev() {
                state[k] = state[k - 1] - state[k];
            }
        }
    }
    state
}

/// `sum += term`.
pub fn add<T: Real>(gpu: &Gpu, sum: Span<T>, term: Span<T>) -> Result<()> {
    let addition = Addition {
        sum: sum.ptr(),
        term: term.ptr(),
        length: sum.len(),
    };
    gpu.kernel(&LINES, format!("add_{}", T::KERNEL_SUFFIX))?
        .launch(Launch::covering(sum.len(), 256), &addition)
}
