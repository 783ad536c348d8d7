//! Batcher's merge exchange, a sorting network for any length (Knuth's algorithm 5.2.2M).

/// The pairs of places to put in order, one after another.
pub fn sorting_network(length: usize) -> Vec<[usize; 2]> {
    let halvings = |from| std::iter::successors(Some(from), |&n: &usize| Some(n / 2));
    let top = length.next_power_of_two() / 2;
    let mut pairs = Vec::new();
    for bit in halvings(top).take_while(|&bit| bit > 0) {
        let merges = halvings(top).take_while(|&span| span > bit);
        let rounds = std::iter::once((bit, 0)).chain(merges.map(|span| (span - bit, bit)));
        for (distance, chosen) in rounds {
            let firsts = (0..length - distance).filter(|place| place & bit == chosen);
            pairs.extend(firsts.map(|place| [place, place + distance]));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_sorts(mut values in prop::collection::vec(any::<u8>(), 0..1000)) {
            for [low, high] in sorting_network(values.len()) {
                if values[low] > values[high] {
                    values.swap(low, high);
                }
            }
            prop_assert!(values.is_sorted());
        }
    }
}
