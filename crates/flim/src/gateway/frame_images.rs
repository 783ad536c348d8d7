//! The options and the result of `images`, whether its frame is an array, a file or a stream's.

use lumex_base::{Class, ElementsMut, Error, Monitor, Real, Result, for_precision, memory};
use lumex_gpu::Backend;
use lumex_mex::{Argument, Call, Job, Output, Value};
use num_complex::Complex64;

use super::arguments::least_photons;
use super::measured::reference;
use crate::align::Alignment;
use crate::binning::{Mode, Window};
use crate::count::Scan;
use crate::images::{Images, Imaging, Produce, encode};
use crate::onset::Method;
use crate::phasor::check_phasor_window;

const FIELDS: [&str; 8] = [
    "intensity",
    "photons",
    "g",
    "s",
    "tauPhase",
    "tauModulation",
    "timeZero",
    "valid",
];

/// Makes the images on a back end, from the tallies that are produced there.
type Make<'a> = &'a mut dyn FnMut(Backend, Produce) -> Result<()>;

fn alignment(argument: &Argument, rows: usize) -> Result<Alignment> {
    if argument.array().is_ok() {
        return Alignment::given("Align", argument.numbers()?, rows);
    }
    let [peak, edge] = Method::NAMES.map(|(name, method)| (name, Some(method)));
    let method = argument.choice(&[edge, peak, ("none", None)])?;
    Ok(method.map_or(Alignment::Given(vec![0.0]), Alignment::Find))
}

/// `run` chooses the back end and counts there.
pub fn images_job<'a>(
    call: &'a Call,
    scan: Scan,
    run: impl FnOnce(Make, &Monitor) -> Result<()> + Send + 'a,
) -> Result<Job<'a>> {
    let (shape, timing) = (scan.shape, scan.timing);
    timing.require_period("a phasor")?;
    let alignment = call.option("Align", |argument| alignment(argument, shape.rows))?;
    let width = call.option("Bin", Argument::count)?.unwrap_or(3);
    let mut plan = Imaging {
        scan,
        alignment: alignment.unwrap_or(Alignment::Find(Method::Edge)),
        window: Window::new("Bin", width, Mode::Sliding)?,
        least_photons: least_photons(call, 0.0)?,
        calibration: Complex64::ONE,
    };
    let reference = reference(call, timing, shape.bins)?;
    if let Some((_, lifetime)) = reference {
        plan.check_reference(lifetime)?;
    }
    let encodings = [("float", false), ("uint16", true)];
    let is_encoded = call.option("Encoding", |argument| argument.choice(&encodings))? == Some(true);
    let precision = call.precision(Class::Int16)?;

    let image = |class| Output::real(class, &[shape.rows, shape.columns]);
    let float = precision.class();
    let coordinate = if is_encoded { Class::Uint16 } else { float };
    let mut outputs = Vec::from([float, float, coordinate, coordinate, float, float].map(image));
    outputs.extend([
        Output::real(Class::Double, &[shape.rows]),
        image(Class::Logical),
    ]);

    Ok(Job::new(outputs, move |outputs, monitor| {
        check_phasor_window(timing, shape.bins, monitor);
        if let Some((measured, lifetime)) = reference {
            plan.calibrate(measured.as_recorded(), lifetime, monitor)?;
        }
        for_precision!(precision, T => fill::<T>(&plan, outputs, run, monitor))?;
        Ok(vec![Value::structs(
            FIELDS,
            [std::array::from_fn(Value::Filled)],
        )])
    }))
}

fn fill<T: Real>(
    plan: &Imaging,
    mut outputs: Vec<ElementsMut>,
    run: impl FnOnce(Make, &Monitor) -> Result<()>,
    monitor: &Monitor,
) -> Result<()> {
    let [
        intensity,
        photons,
        g,
        s,
        phase,
        modulation,
        time_zero,
        valid,
    ] = &mut outputs[..]
    else {
        return Err(Error::Internal("images has eight outputs".into()));
    };
    let (valid, is_encoded) = (valid.values::<u8>(), g.class() == Class::Uint16);
    let mut floats = memory::zeroed::<T>(if is_encoded { 2 * valid.len() } else { 0 })?;
    let (real, imaginary) = match is_encoded {
        true => floats.split_at_mut(valid.len()),
        false => (g.values(), s.values()),
    };
    let mut images = Images {
        intensity: intensity.values(),
        binned: [
            photons.values(),
            real,
            imaginary,
            phase.values(),
            modulation.values(),
        ],
        time_zero: time_zero.values(),
    };
    run(
        &mut |backend, produce| plan.run(backend, produce, &mut images, monitor),
        monitor,
    )?;

    let least = if is_encoded {
        T::zero()
    } else {
        T::neg_infinity()
    };
    for ((valid, &g), &s) in valid
        .iter_mut()
        .zip(&*images.binned[1])
        .zip(&*images.binned[2])
    {
        *valid = u8::from(g >= least && s >= least);
    }
    if is_encoded {
        let codes = g.values::<u16>().iter_mut().chain(s.values());
        codes
            .zip(floats)
            .for_each(|(code, value)| *code = encode(value));
    }
    Ok(())
}
