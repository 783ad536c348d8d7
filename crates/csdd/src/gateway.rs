//! The commands of `csddMex`: each reads its arguments and hands one library call to a job.

use lumex_base::{Array, Class, Error, Monitor, Precision, Real, Result, Warning, for_precision};
use lumex_mex::{Argument, Call, Job, Output, Value};

use crate::bins::{BinnedImage, image_size};
use crate::design::{self, Order, Poles};
use crate::detect::{Detector, Region};
use crate::filter::{Filter, Gaussian};
use crate::legacy::Legacy;
use crate::lines::{LineFilter, Padding};
use crate::range::{GreyRange, narrow_range_advice};

lumex_mex::gateway!("csdd", {
    "coefficients" => coefficients,
    "recursiveFilter" => recursive_filter,
    "gaussian" => gaussian,
    "laplacian" => laplacian,
    "dericheCSDEMD" => legacy,
    "score" => score,
    "detect" => detect,
});

fn coefficients<'a>(call: &'a Call) -> Result<Job<'a>> {
    let order = Order::new(
        "order",
        call.option("order", Argument::number)?.unwrap_or(0.0),
    )?;
    let values = design::coefficients(call.get("sigma")?.number()?, order)?;
    Ok(Job::returning(move |_| {
        Ok(vec![Value::array(&[1, 16], values)?])
    }))
}

fn direct_filter(call: &Call, name: &str) -> Result<LineFilter> {
    LineFilter::direct(name, call.get(name)?.fixed_numbers()?)
}

fn recursive_filter<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?.array()?;
    let optional = |name| match call.get(name)?.array()?.elements.is_empty() {
        true => Ok(None),
        false => direct_filter(call, name).map(Some),
    };
    let filter = Filter::of_rows_and_columns(&[[optional("rowCoeffs")?, optional("colCoeffs")?]]);
    filter_job(
        call,
        filter,
        input,
        Precision::Double,
        call.precision(input.class())?.class(),
    )
}

fn read_gaussian<'a>(call: &Call, input: Array<'a>, usual: Poles) -> Result<Gaussian<'a>> {
    let paddings = [
        ("replicate", Padding::Replicate),
        ("symmetric", Padding::Symmetric),
        ("zero", Padding::Zero),
    ];
    let padding = call.option("Padding", |argument| argument.choice(&paddings))?;
    let poles = call.option("Poles", |argument| match argument.number()? {
        4.0 => Ok(Poles::Four),
        6.0 => Ok(Poles::Six),
        _ => Err(Error::bad_value(argument.mismatch("4 or 6"))),
    })?;
    let (padding, poles) = (
        padding.unwrap_or(Padding::Replicate),
        poles.unwrap_or(usual),
    );
    Gaussian::new(input.shape, &call.get("sigma")?.numbers()?, padding, poles)
}

fn gaussian<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?.array()?;
    let omits_nan = call.option("OmitNaN", Argument::flag)?.unwrap_or(false);
    // Where few samples are valid, dividing by their weight magnifies the fit's error.
    let gaussian = read_gaussian(
        call,
        input,
        if omits_nan { Poles::Six } else { Poles::Four },
    )?;
    let orders = gaussian.orders(
        &call
            .option("Order", Argument::numbers)?
            .unwrap_or(vec![0.0]),
    )?;
    let (filter, class) = (gaussian.derivative(&orders), input.class());

    let (precision, device) = (call.precision(class)?, call.device()?);

    if omits_nan && !orders.only_smooth() {
        Err(Error::bad_value(
            "OmitNaN is for smoothing only, so Order must be 0",
        ))
    } else if omits_nan && class.is_float() {
        Ok(Job::filling(
            Output::real(precision.class(), input.shape),
            move |mut output, monitor| {
                for_precision!(precision, T => {
                    filter.smooth_omitting_nan::<T>(input, &mut output, device, monitor)
                })
            },
        ))
    } else if class.is_integer() && orders.only_smooth() && call.requested_precision()?.is_none() {
        // Single precision would not hold every value of the wider integers.
        let precision = if class.size() > 2 {
            Precision::Double
        } else {
            Precision::Single
        };
        filter_job(call, filter, input, precision, class)
    } else {
        filter_job(call, filter, input, precision, precision.class())
    }
}

fn laplacian<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?.array()?;
    let precision = call.precision(input.class())?;
    filter_job(
        call,
        read_gaussian(call, input, Poles::Four)?.laplacian()?,
        input,
        precision,
        precision.class(),
    )
}

fn filter_job<'a>(
    call: &Call,
    filter: Filter,
    input: Array<'a>,
    arithmetic: Precision,
    result: Class,
) -> Result<Job<'a>> {
    let device = call.device()?;
    Ok(Job::filling(
        Output::real(result, input.shape),
        move |mut output, monitor| for_precision!(arithmetic, T => filter.apply::<T>(input, &mut output, device, monitor)),
    ))
}

fn legacy<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (image, device) = (call.get("I")?.array()?, call.device()?);
    let legacy = Legacy::new(
        image,
        direct_filter(call, "gau")?,
        direct_filter(call, "gau2")?,
    )?;
    Ok(Job::filling(
        Output::real(Class::Double, image.shape),
        move |mut output, monitor| legacy.run(output.values(), device, monitor),
    ))
}

/// The image of `score` or `detect`, with the options that say how to read it.
struct Image<'a> {
    array: Array<'a>,
    range: GreyRange,
    range_is_default: bool,
    precision: Precision,
}

impl<'a> Image<'a> {
    fn read(call: &'a Call) -> Result<Self> {
        let (argument, given) = (
            call.get("I")?,
            call.option("Range", Argument::fixed_numbers)?,
        );
        if argument.text().is_ok() {
            return Err(Error::bad_class(
                argument.mismatch("pixels, such as imread returns"),
            ));
        }
        let array = argument.array()?;
        Ok(Self {
            array,
            range: GreyRange::new(given, array.class())?,
            range_is_default: given.is_none(),
            precision: call.precision(array.class())?,
        })
    }

    fn binned(&self, monitor: &Monitor) -> Result<BinnedImage> {
        let binned = BinnedImage::new(self.array, self.range)?;
        if self.range_is_default
            && let Some(message) = narrow_range_advice(self.array.elements)
        {
            monitor.warn(Warning {
                identifier: "lumex:csdd:image:narrowRange",
                message,
                once: false,
            });
        }
        Ok(binned)
    }
}

fn score<'a>(call: &'a Call) -> Result<Job<'a>> {
    let image = Image::read(call)?;
    let ([height, width], device) = (image_size(image.array)?, call.device()?);
    let sigmas = call.get("sigmas")?.numbers()?;
    crate::score::check_sigmas("sigmas", &sigmas)?;
    let output = Output::real(image.precision.class(), &[height, width, sigmas.len()]);
    Ok(Job::filling(output, move |mut output, monitor| {
        let binned = image.binned(monitor)?;
        for_precision!(image.precision, T => {
            crate::score::stack::<T>(&binned, &sigmas, output.values(), device, monitor)
        })
    }))
}

fn detect<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (image, device) = (Image::read(call)?, call.device()?);
    let default = Detector::default();
    let detector = Detector {
        sigmas: call
            .option("Sigmas", Argument::numbers)?
            .unwrap_or(default.sigmas),
        threshold: call
            .option("Threshold", Argument::number)?
            .unwrap_or(default.threshold),
        edge_ratio: call
            .option("EdgeRatio", Argument::number)?
            .unwrap_or(default.edge_ratio),
        max_regions: call
            .option("MaxRegions", Argument::count)?
            .unwrap_or(default.max_regions),
    };
    detector.check()?;
    Ok(Job::returning(move |monitor| {
        let binned = image.binned(monitor)?;
        for_precision!(image.precision, T => {
            frames_and_scores::<T>(&detector.detect::<T>(&binned, device, monitor)?)
        })
    }))
}

fn frames_and_scores<T: Real>(regions: &[Region]) -> Result<Vec<Value>> {
    let frames = regions
        .iter()
        .flat_map(|region| [region.x, region.y, region.sigma]);
    let scores = regions.iter().map(|region| region.score);
    Ok(vec![
        Value::array(&[3, regions.len()], frames.map(T::from_double))?,
        Value::array(&[1, regions.len()], scores.map(T::from_double))?,
    ])
}
