//! Where in a summed decay the laser's pulse lies.

pub fn first_maximum(decay: &[f64]) -> usize {
    let higher = |best: usize, bin: usize| if decay[bin] > decay[best] { bin } else { best };
    (0..decay.len()).fold(0, higher)
}
