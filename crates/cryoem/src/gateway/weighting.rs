//! The options that choose a search's filters.

use lumex_base::{Error, Result};
use lumex_mex::{Argument, Call};

use crate::filters::noise::{NoisePower, Whitening};
use crate::weighting::{Scheme, Weighting};

const SCHEMES: [(&str, Scheme); 4] = [
    ("whiten", Scheme::Whiten),
    ("isspa", Scheme::Isspa),
    ("isspa2", Scheme::Isspa2),
    ("none", Scheme::None),
];
const CONTRASTS: [(&str, f64); 2] = [("dark", -1.0), ("light", 1.0)];
const MOST_NOISE_ROWS: usize = 1 << 20;

pub fn read(call: &Call) -> Result<Weighting> {
    let default = Weighting::default();
    let overlap =
        |k: &Argument| k.number_that("a number from 0 to 1000000", |k| (0.0..=1e6).contains(&k));
    Ok(Weighting {
        scheme: (call.option("Weighting", |name| name.choice(&SCHEMES))?).unwrap_or(default.scheme),
        overlap: call.option("Overlap", overlap)?.unwrap_or(default.overlap),
        resolution: call.option("Resolution", resolution)?.flatten(),
        contrast: (call.option("Contrast", |name| name.choice(&CONTRASTS))?)
            .unwrap_or(default.contrast),
        is_phase_flipped: (call.option("PhaseFlipped", Argument::flag)?)
            .unwrap_or(default.is_phase_flipped),
        whitening: Whitening {
            outliers: (call.option("Outliers", outliers)?).unwrap_or(default.whitening.outliers),
            noise_power: call.option("NoisePower", noise_power)?.flatten(),
        },
    })
}

fn resolution(argument: &Argument) -> Result<Option<[f64; 2]>> {
    let wanted = "the high limit or two different limits, in angstroms and from 0";
    if argument.array()?.elements.len() > 2 {
        return Err(Error::bad_size(argument.mismatch(wanted)));
    }
    let [a, b] = match argument.numbers()?[..] {
        [high] => [f64::INFINITY, high],
        [a, b] => [a, b],
        _ => return Ok(None),
    };
    match a >= 0.0 && b >= 0.0 && a != b {
        true => Ok(Some([a.max(b), a.min(b).abs()])),
        false => Err(Error::bad_value(argument.mismatch(wanted))),
    }
}

fn outliers(argument: &Argument) -> Result<f64> {
    let wanted = "a number of standard deviations from 1, or Inf";
    match argument.number()? {
        deviations @ 1.0.. => Ok(deviations),
        _ => Err(Error::bad_value(argument.mismatch(wanted))),
    }
}

fn noise_power(argument: &Argument) -> Result<Option<NoisePower>> {
    let table = argument.array()?;
    match *table.shape {
        [0, _] => Ok(None),
        [rows @ ..=MOST_NOISE_ROWS, 2] => {
            let values = table.elements.converted::<f64>()?;
            let rows = (0..rows).map(|row| [values[row], values[rows + row]]);
            NoisePower::new(rows.collect()).map(Some)
        }
        _ => Err(Error::bad_size(argument.mismatch(&format!(
            "two columns, [s power], of at most {MOST_NOISE_ROWS} rows"
        )))),
    }
}
