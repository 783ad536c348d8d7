//! The GPU back end. Lines are cut into chunks, one to a thread, and filtered in three stages:
//!
//! 1. `reduce` finds the state in which each sweep would leave each chunk, had it entered at rest;
//! 2. `scan` runs along each line's chunks, turning those into the true states on entry;
//! 3. `apply` filters every chunk from its entry states.
//!
//! Where a block of threads can hold whole lines, one launch does all three and reads the data
//! once. Otherwise each stage is a launch, since no block may wait for another.

use lumex_base::{Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr, Span};
use lumex_kernels::csdd::LINES;

use super::transition::{Matrix, State, matrix_of};
use super::{BACKWARD, FORWARD, Form, LineFilter, Lines, Padding, STATES, TAPS};

/// Samples in a chunk; `CHUNK` in `kernels/csdd/recurrence.cuh`.
pub const CHUNK: usize = 32;
/// The smallest read from device memory.
const SECTOR_BYTES: usize = 32;

/// The most threads in a block of chunks; `CHUNK_THREADS` in `kernels/csdd/chunk.cuh`.
const fn chunk_threads<T>() -> usize {
    (32 << 10) / (CHUNK * size_of::<T>())
}

/// How states, as they are stored, begin and travel along lines of one length.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Transitions<T> {
    over_chunk: [Matrix<T>; 2],
    over_last_chunk: [Matrix<T>; 2],
    mirror: [Matrix<T>; 2],
    steady: [[T; STATES]; 2],
    padding: Padding,
}

impl<T: Real> Transitions<T> {
    pub fn new(filter: &LineFilter, padding: Padding, length: usize) -> Self {
        let filter = filter.rounded::<T>();
        let stored = |state| rebase(filter.form, state);
        let over = |count| {
            [FORWARD, BACKWARD].map(|direction| {
                matrix_of(|state| stored(filter.run(direction, stored(state), 0.0, count).0))
            })
        };
        let steady = |direction| stored(filter.steady_state(direction)).map(T::from_double);
        Self {
            over_chunk: over(CHUNK),
            over_last_chunk: over((length - 1) % CHUNK + 1),
            mirror: match padding {
                Padding::Symmetric => filter.mirror_matrices(length),
                _ => Default::default(),
            },
            steady: [FORWARD, BACKWARD].map(steady),
            padding,
        }
    }
}

/// The argument of every stage.
#[derive(Clone, Copy)]
#[repr(C)]
struct Pass<T> {
    source: Ptr<T>,
    target: Ptr<T>,
    states: Ptr<T>,
    lines: Lines,
    lines_per_block: usize,
    taps: [[T; TAPS]; 2],
    transitions: Transitions<T>,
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

/// How many whole lines a block takes and the launch for that, unless they are too long.
fn whole_lines<T>(lines: Lines) -> Option<(usize, Launch)> {
    let chunks = lines.length.div_ceil(CHUNK);
    let side_by_side = if lines.inner == 1 {
        1
    } else {
        SECTOR_BYTES / size_of::<T>()
    };
    let count = chunk_threads::<T>() / chunks / side_by_side * side_by_side;
    (count > 0).then(|| {
        let threads_per_block = (count * chunks).next_multiple_of(32) as u32;
        (
            count,
            Launch {
                blocks: lines.count().div_ceil(count),
                threads_per_block,
            },
        )
    })
}

impl<T: Real> Pass<T> {
    fn new(
        filter: &LineFilter,
        transitions: Transitions<T>,
        lines: Lines,
        source: Span<T>,
    ) -> Self {
        Self {
            source: source.ptr(),
            target: Ptr::NULL,
            states: Ptr::NULL,
            lines,
            lines_per_block: 0,
            taps: filter.taps.map(|taps| taps.map(T::from_double)),
            transitions,
        }
    }

    fn launch(&self, gpu: &Gpu, stage: &str, form: Form, launch: Launch) -> Result<()> {
        let form = match form {
            Form::TwoSections => "two_sections",
            Form::ThreeSections => "three_sections",
            Form::Window => "window",
            Form::Direct => "direct",
        };
        gpu.kernel_in::<T>(&LINES, &format!("{stage}_{form}"))?
            .launch(launch, self)
    }

    fn every_chunk(&self) -> Launch {
        Launch::covering(chunk_count(self.lines), chunk_threads::<T>() as u32)
    }

    fn reduce_and_scan(&self, gpu: &Gpu, form: Form) -> Result<()> {
        self.launch(gpu, "reduce", form, self.every_chunk())?;
        self.launch(
            gpu,
            "scan",
            form,
            Launch::covering(2 * self.lines.count(), 32),
        )
    }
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
    let transitions = Transitions::new(filter, padding, lines.length);
    let mut pass = Pass::new(filter, transitions, lines, source);
    pass.target = target.ptr();
    if let Some((count, launch)) = whole_lines::<T>(lines).filter(|_| padding != Padding::Symmetric)
    {
        pass.lines_per_block = count;
        return pass.launch(gpu, "whole", filter.form, launch);
    }
    let states = gpu.allocate(state_length(filter, lines))?;
    pass.states = states.ptr();
    pass.reduce_and_scan(gpu, filter.form)?;
    pass.launch(gpu, "apply", filter.form, pass.every_chunk())
}

/// Runs the first two stages, for a caller with a third stage of its own.
/// `states` is state × inner × chunk × outer × direction.
pub fn find_entry_states<T: Real>(
    gpu: &Gpu,
    filter: &LineFilter,
    transitions: Transitions<T>,
    lines: Lines,
    source: Span<T>,
    states: Span<T>,
) -> Result<()> {
    let mut pass = Pass::new(filter, transitions, lines, source);
    pass.states = states.ptr();
    pass.reduce_and_scan(gpu, filter.form)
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
    gpu.kernel_in::<T>(&LINES, "add")?
        .launch(Launch::covering(sum.len(), 256), &addition)
}
