//! The weights of isSPA, for particles among overlapping densities.

use std::f64::consts::PI;

use crate::ctf::Ctf;
use crate::filters::band::Band;

/// The coefficients of s², s and 1 in the logarithms of the signal's and of the noise's power.
pub struct Spectra {
    signal: [f64; 3],
    noise: [f64; 3],
}

/// As in GisSPA.
pub const FIRST: Spectra = Spectra {
    signal: [-78.7757, -12.9121, 1.28732],
    noise: [-9.32, 2.65, 0.01908],
};

/// As in isSPA 1.2.
pub const SECOND: Spectra = Spectra {
    signal: [-18.17, -15.22, 1.72],
    noise: [-10.81, 1.0, 0.32],
};

impl Spectra {
    /// S/N. Unlike its reciprocal, it cannot overflow.
    pub fn ratio(&self, s: f64) -> f64 {
        let [a, b, c] = [0, 1, 2].map(|k| self.signal[k] - self.noise[k]);
        ((a * s + b) * s + c).exp()
    }
}

/// `G = 1 / √((k + 1) N/S + k C²)`
pub fn first_template_gain(ratio: f64, ctf: f64, overlap: f64) -> f64 {
    (ratio / (overlap + 1.0 + overlap * ctf * ctf * ratio)).sqrt()
}

/// `√(C² + N/S) G`
#[inline]
pub fn first_image_gain(ratio: f64, ctf: f64, overlap: f64) -> f64 {
    let signal = ctf * ctf * ratio;
    ((signal + 1.0) / (overlap + 1.0 + overlap * signal)).sqrt()
}

/// `1 / (N/S + k C²)`
pub fn second_template_gain(ratio: f64, ctf: f64, overlap: f64) -> f64 {
    ratio / (1.0 + overlap * ctf * ctf * ratio)
}

/// The deviation of the scores of unit-norm templates, in white noise that has had the image's
/// gain. A flattened template's power is its filter's, so the map does not matter.
pub fn first_deviation(ctf: &Ctf, band: &Band, overlap: f64) -> f64 {
    const SAMPLES: u32 = 1 << 14;
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let ([low, high], mut norm, mut variance) = (band.ends, 0.0, 0.0);
    for sample in (0..SAMPLES).map(f64::from) {
        let s = low + (high - low) * (sample + 0.5) / f64::from(SAMPLES);
        let (sin, cos) = (golden_angle * sample).sin_cos();
        let (ratio, c) = (FIRST.ratio(s), ctf.value(s * cos, s * sin));
        let power = s * (c * first_template_gain(ratio, c, overlap) * band.gain(s)).powi(2);
        norm += power;
        variance += power * first_image_gain(ratio, c, overlap).powi(2);
    }
    match variance > 0.0 {
        true => (variance / norm).sqrt(),
        false => first_image_gain(0.0, 0.0, overlap),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_weights_have_their_published_value() {
        let ratio = FIRST.ratio(0.1);
        assert!((ratio - 0.453098 / 1.210314).abs() < 1e-6);
        assert!((first_template_gain(ratio, 1.0, 3.0) - 0.270322).abs() < 1e-6);
    }
}
