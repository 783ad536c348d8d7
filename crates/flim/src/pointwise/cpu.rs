//! The CPU back end: each piece is converted into its results' place, and replaced there.

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result, threads};

use super::{Formula, Pointwise, apparent_lifetimes};

/// A piece stays in the cache between its conversion and its formula.
const PIECE_LENGTH: usize = 1 << 13;

pub fn apply<T: Real>(
    plan: &Pointwise,
    first: &mut [T],
    second: Option<&mut [T]>,
    monitor: &Monitor,
) -> Result<()> {
    let spare = vec![T::zero(); PIECE_LENGTH.min(first.len())];
    let mut spares = vec![spare; rayon::current_num_threads()];
    let pieces = plan.pieces(first, second, PIECE_LENGTH);
    threads::share(pieces, &mut spares, |spare, piece| {
        let first = piece.first_result;
        let second = piece.second_result.unwrap_or(&mut spare[..first.len()]);
        piece.first.read_into(first);
        if let Some(source) = piece.second {
            source.read_into(second);
        }
        dispatch!(Level::new(), _simd => replace(plan.formula, piece.constants, first, second));
        monitor.advance(first.len())
    })
}

#[inline(always)]
fn replace<T: Real>(formula: Formula, constants: [T; 4], first: &mut [T], second: &mut [T]) {
    match formula {
        Formula::Lifetimes => {
            for (g, s) in first.iter_mut().zip(second) {
                [*g, *s] = apparent_lifetimes(*g, *s, constants[0]);
            }
        }
        Formula::Fraction => {
            let [origin_g, origin_s, slope_g, slope_s] = constants;
            for (g, s) in first.iter_mut().zip(second) {
                *g = (*g - origin_g) * slope_g + (*s - origin_s) * slope_s;
            }
        }
        Formula::Efficiency => {
            for tau in first {
                *tau = T::one() - *tau / constants[0];
            }
        }
    }
}
