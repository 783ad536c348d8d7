//! The options that choose a search's filters.

use lumex_base::Result;
use lumex_mex::Call;

use crate::weighting::Weighting;

pub fn read(_call: &Call) -> Result<Weighting> {
    todo!()
}
