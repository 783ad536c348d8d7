//! What a sweep does to its state over many samples, worked out once in double for both back ends.

use fearless_simd::{Level, Simd, SimdBase, dispatch, f64x2};
use lumex_base::Real;
use ndarray::Array2;

use super::recurrence::for_form;
use super::{BACKWARD, FORWARD, LineFilter, Recurrence, STATES, TAPS};

pub type State = [f64; STATES];
pub type Matrix<T> = [[T; STATES]; STATES];

impl LineFilter {
    pub(super) fn state_count(&self) -> usize {
        for_form!(self.form, R => R::STATES)
    }

    /// This filter with its taps rounded to `T`, so that what is derived from it is consistent
    /// with a sweep in `T`.
    pub(super) fn rounded<T: Real>(&self) -> Self {
        let taps = self
            .taps
            .map(|taps| taps.map(|tap| T::from_double(tap).to_double()));
        Self { taps, ..*self }
    }

    pub(super) fn steady_state(&self, direction: usize) -> State {
        for_form!(self.form, R => R::steady_state(&self.taps[direction]))
    }

    /// The state and the output after `count` samples of one value.
    pub(super) fn run(
        &self,
        direction: usize,
        start: State,
        value: f64,
        count: usize,
    ) -> (State, f64) {
        let taps = &self.taps[direction];
        for_form!(self.form, R => {
            dispatch!(Level::baseline(), simd => run::<_, R>(simd, taps, start, value, count))
        })
    }

    /// What a constant is multiplied by.
    pub fn gain(&self) -> f64 {
        let sweep = |direction| self.run(direction, self.steady_state(direction), 1.0, 0).1;
        sweep(FORWARD) + sweep(BACKWARD)
    }

    /// The weight of a sample in its own output.
    pub fn central_weight(&self) -> f64 {
        self.run(FORWARD, [0.0; STATES], 1.0, 1).1
    }

    /// After how many samples both sweeps have forgotten any state, to well below the rounding of
    /// `T`; `None` if that is more than `limit`.
    pub fn reach<T: Real>(&self, limit: usize) -> Option<usize> {
        const STEP: usize = 32;
        let negligible = 1e-3 * T::epsilon().to_double();
        let count = self.state_count();
        let mut memories = [matrix_of::<f64>(|state| state); 2];
        (STEP..=limit).step_by(STEP).find(|_| {
            let mut forgotten = true;
            for (direction, states) in memories.iter_mut().enumerate() {
                for state in &mut states[..count] {
                    *state = self.run(direction, *state, 0.0, STEP).0;
                    forgotten &= state[..count].iter().all(|value| value.abs() < negligible);
                }
            }
            forgotten
        })
    }

    /// The matrices `(M, N)` that start a sweep under symmetric padding from `M b + N f`, where `f`
    /// is the state in which it would end from rest, and `b` is that of the opposite sweep.
    ///
    /// The padded line has period `2 length`, so with `P` the transition over one length,
    /// `M = I + P² + P⁴ + …` and `N = M P`.
    pub(super) fn mirror_matrices<T: Real>(&self, length: usize) -> [Matrix<T>; 2] {
        let step = matrix_of(|state| self.run(FORWARD, state, 0.0, 1).0);
        let mut step = ndarray::arr2::<f64, STATES>(&step);
        for unused in self.state_count()..STATES {
            step[[unused, unused]] = 0.0;
        }
        let mut over_line = Array2::eye(STATES);
        for bit in (0..usize::BITS - length.leading_zeros()).rev() {
            over_line = over_line.dot(&over_line);
            if length >> bit & 1 == 1 {
                over_line = over_line.dot(&step);
            }
        }
        let (mut series, mut power) = (Array2::eye(STATES), over_line.dot(&over_line));
        while power.iter().any(|entry| entry.abs() > 1e-30) {
            series = &series + series.dot(&power);
            power = power.dot(&power);
        }
        [series.clone(), series.dot(&over_line)].map(|matrix| {
            std::array::from_fn(|row| std::array::from_fn(|k| T::from_double(matrix[[row, k]])))
        })
    }
}

/// The matrix of a linear map of states.
pub fn matrix_of<T: Real>(map: impl Fn(State) -> State) -> Matrix<T> {
    let unit = |column| std::array::from_fn(|row| f64::from(row == column));
    let columns: [State; STATES] = std::array::from_fn(|column| map(unit(column)));
    std::array::from_fn(|row| columns.map(|column| T::from_double(column[row])))
}

#[inline(always)]
fn run<S: Simd, R: Recurrence>(
    simd: S,
    taps: &[f64; TAPS],
    start: State,
    value: f64,
    count: usize,
) -> (State, f64) {
    let splat = |value| f64x2::splat(simd, value);
    let (taps, mut state) = (taps.map(splat), start.map(splat));
    for _ in 0..count {
        R::advance(&taps, &mut state, splat(value));
    }
    (
        state.map(|lanes| lanes[0]),
        R::output(&taps, &state, splat(0.0))[0],
    )
}
