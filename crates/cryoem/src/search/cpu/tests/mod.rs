//! The correlator against direct sums.

mod case;

use fearless_simd::Level;
use lumex_base::{Error, Monitor};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::ThreadPoolBuilder;

use self::case::Case;
use super::Correlator;
use crate::search::correlation::Pairing;

const PAIRINGS: [Pairing; 3] = [Pairing::Turned, Pairing::Distinct, Pairing::Lone];

fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = ThreadPoolBuilder::new().num_threads(count).build().unwrap();
    pool.install(work)
}

#[test]
fn every_pairing_gives_the_direct_sums_for_every_kind_of_width() {
    for pairing in PAIRINGS {
        for width in [1, 3, 5, 15, 17, 33, 45] {
            Case::new([67, 45], width, pairing, 3).check();
        }
        Case::new([1, 1], 1, pairing, 2).check();
        Case::new([49, 49], 49, pairing, 2).check();
        Case::new([200, 300], 9, pairing, 3).check();
    }
}

#[test]
fn the_narrowest_vectors_give_them_too() {
    for pairing in PAIRINGS {
        let case = Case::new([95, 79], 21, pairing, 2);
        case.check_at::<f32>(Level::baseline());
        case.check_at::<f64>(Level::baseline());
    }
}

#[test]
fn long_transforms_of_every_radix_give_them_along_either_axis() {
    for side in [112, 120, 128, 240, 400, 512, 864, 1024, 2048] {
        for size in [[side, 111], [111, side]] {
            let mut case = Case::new(size, 101, Pairing::Distinct, 1);
            case.sampling = 37;
            case.check();
        }
    }
}

#[test]
fn teams_give_them_for_tiles_beyond_the_caches() {
    for (threads, pairing) in [(3, Pairing::Turned), (40, Pairing::Distinct)] {
        let mut case = Case::new([1279, 1150], 301, pairing, 10);
        case.sampling = 20_011;
        on_threads(threads, || case.check());
    }
}

#[test]
fn forced_tiles_give_them_down_to_a_single_centre() {
    for most_tile in [11, 12, 16, 17, 40] {
        let mut case = Case::new([53, 38], 11, Pairing::Turned, 2);
        case.most_tile = most_tile;
        case.check();
    }
}

#[test]
fn pixels_that_no_template_covers_are_not_read() {
    let mut case = Case::new([60, 50], 7, Pairing::Distinct, 2);
    case.centres = [10..33, 21..26];
    for (index, pixel) in case.image.iter_mut().enumerate() {
        if !(7..36).contains(&(index % 60)) || !(18..29).contains(&(index / 60)) {
            *pixel = f64::NAN;
        }
    }
    case.check();
    case.centres[1] = 21..21;
    case.check();
}

#[test]
fn neither_threads_nor_batches_change_the_result() {
    for (size, width, pairs) in [([41, 30], 13, 700), ([900, 720], 201, 6)] {
        let case = Case::new(size, width, Pairing::Turned, pairs);
        let alone = on_threads(1, || case.tally::<f32>(Level::new(), usize::MAX));
        for (threads, batch) in [(1, 1), (2, 5), (7, usize::MAX)] {
            let tally = on_threads(threads, || case.tally::<f32>(Level::new(), batch));
            assert!(tally.best == alone.best && tally.slot == alone.slot);
            let mut squares = tally.squares.iter().zip(&alone.squares);
            assert!(squares.all(|(a, b)| (a - b).abs() < 3e-6 * b));
        }
    }
}

#[test]
fn the_first_slot_to_reach_the_best_score_keeps_it() {
    for pairing in PAIRINGS {
        let mut case = Case::new([40, 33], 9, pairing, 300);
        let length = case.templates.len() / 100;
        case.templates = case.templates[..length].repeat(100);
        for (threads, batch) in [(1, usize::MAX), (5, usize::MAX), (2, 7)] {
            let tally = on_threads(threads, || case.tally::<f32>(Level::new(), batch));
            assert!(tally.slot.iter().all(|slot| (10..16).contains(slot)));
        }
        case.templates.fill(0.0);
        let tally = case.tally::<f32>(Level::new(), usize::MAX);
        assert!(tally.slot.iter().all(|&slot| slot == 10));
        assert!(tally.best.iter().all(|&best| best == 0.0));
    }
}

#[test]
fn taking_a_tally_starts_a_new_one_and_a_cancelled_batch_stops() {
    let case = Case::new([30, 20], 5, Pairing::Turned, 3);
    let (field, monitor) = (case.field(&case.image), Monitor::default());
    let mut correlator = Correlator::new(&field, &monitor).unwrap();
    let mut tally = || {
        correlator.add(&case.batch, &case.templates, &monitor)?;
        correlator.take().map(|tally| (tally.best, tally.squares))
    };
    assert_eq!(tally().unwrap(), tally().unwrap());
    monitor.cancel();
    assert_eq!(tally(), Err(Error::Interrupted));
    let empty = correlator.take().unwrap();
    assert!(empty.best.iter().all(|&best| best == f64::NEG_INFINITY));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(6),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_search_gives_the_direct_sums(
        half in 0..20_usize,
        counts in [1..70_usize, 1..70_usize],
        margins in [0..5_usize, 0..5_usize],
        spare in 3..90_usize,
        pairing in 0..3_usize,
        pairs in 1..6_usize,
    ) {
        let size = [0, 1].map(|axis| counts[axis] + 2 * half + margins[0] + margins[1]);
        let mut case = Case::new(size, 2 * half + 1, PAIRINGS[pairing], pairs);
        case.centres = [0, 1].map(|k| half + margins[k]..half + margins[k] + counts[k]);
        (case.most_tile, case.sampling) = (case.width + spare, 1 + half / 3);
        case.check();
    }
}
