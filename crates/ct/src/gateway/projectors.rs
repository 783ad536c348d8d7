//! Projecting and back-projecting.

use lumex_base::{Result, for_precision};
use lumex_mex::{Call, Job};

use super::arguments::{self, image_value};
use super::doubts;
use super::layout::views;
use crate::scan::Scan;
use crate::{joseph, voxel};

#[derive(Clone, Copy)]
enum Method {
    Adjoint,
    Voxel,
}

const METHODS: [(&str, Method); 2] = [("adjoint", Method::Adjoint), ("voxel", Method::Voxel)];

pub fn project<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (volume, views) = (arguments::volume(call.get("vol")?)?, views(call.get("g")?)?);
    let scan = Scan::new(views, arguments::panel(call.get("panel")?)?, volume.grid);
    let (precision, device) = (call.precision(volume.elements.class())?, call.device()?);
    // Checked, though Joseph's weights are always exact.
    arguments::exact(call)?;
    let output = arguments::output(precision.class(), &scan.panel);
    Ok(Job::new(vec![output], move |mut outputs, monitor| {
        doubts::check_scan(&scan, monitor);
        for_precision!(precision, T => {
            joseph::project::<T>(&scan, volume.elements, outputs[0].values(), device, monitor)
        })?;
        Ok(vec![image_value(&scan.panel)?])
    }))
}

pub fn backproject<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (scan, projections) = arguments::measured_scan(call)?;
    let (precision, device) = (call.precision(projections.class())?, call.device()?);
    let method = call.option("Method", |method| method.choice(&METHODS))?;
    // Checked, though both methods are always exact.
    arguments::exact(call)?;
    let output = arguments::output(precision.class(), &scan.volume);
    Ok(Job::new(vec![output], move |mut outputs, monitor| {
        doubts::check_scan(&scan, monitor);
        for_precision!(precision, T => {
            let volume = outputs[0].values::<T>();
            match method.unwrap_or(Method::Adjoint) {
                Method::Adjoint => joseph::backproject(&scan, projections, volume, device, monitor),
                Method::Voxel => voxel::run(&scan, projections, volume, device, monitor),
            }
        })?;
        Ok(vec![image_value(&scan.volume)?])
    }))
}
