//! The commands that correct or pool decays.

use lumex_base::{Class, Result, for_precision};
use lumex_mex::{Call, Job, Output};

use super::arguments::decays;
use crate::pile_up::PileUp;
use crate::regions::{Labels, sum_decays};

pub fn pile_up<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (decays, device) = (decays(call)?, call.device()?);
    let plan = PileUp::new(decays, call.get("pulses")?.array()?)?;
    let precision = call.precision(decays.cube.class())?;
    let output = Output::real(precision.class(), call.get("d")?.field("counts")?.shape());
    Ok(Job::filling(
        output,
        move |mut counts, monitor| for_precision!(precision, T => plan.run::<T>(counts.values(), device, monitor)),
    ))
}

pub fn region_decays<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (cube, device) = (decays(call)?.cube, call.device()?);
    let size = [cube.shape.rows, cube.shape.columns];
    let labels = Labels::new(call.get("labels")?.array()?, size, "d.counts")?;
    let output = Output::real(Class::Double, &[labels.regions, 1, cube.shape.bins]);
    Ok(Job::filling(output, move |mut sums, monitor| {
        sum_decays(cube, &labels, sums.values(), device, monitor)
    }))
}
