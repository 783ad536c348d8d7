//! The commands that count photons in arrays, files and streams.

use std::sync::Mutex;

use lumex_base::threads::lock;
use lumex_base::{Class, Error, Monitor, Result};
use lumex_gpu::run_on;
use lumex_mex::{Argument, Call, Handles, Job, Output, Value};

use super::arguments::{chosen_frames, data_set_fields, finite_count, polarity};
use super::frame_images::images_job;
use crate::count::stream::Stream;
use crate::count::{Counting, Samples, Scan, Source, Thresholds, file_start};
use crate::decays::Timing;
use crate::thresholds::Survey;

static STREAMS: Handles<Mutex<Stream>> = Handles::new();

fn samples_of<'a>(argument: &'a Argument, wanted: &str) -> Result<(Class, &'a [u16])> {
    match argument.array() {
        Ok(array) if matches!(array.class(), Class::Int16 | Class::Uint16) => {
            Ok((array.class(), array.elements.values()))
        }
        _ => Err(Error::bad_class(argument.mismatch(wanted))),
    }
}

fn size_of_frame(argument: &Argument) -> Result<[usize; 3]> {
    let size = argument.fixed_numbers()?;
    match size.iter().all(|&n| n >= 1.0 && n.fract() == 0.0) {
        true => Ok(size.map(|n| n as usize)),
        false => Err(Error::bad_value(
            argument.mismatch("three whole numbers from 1, [perPixel columns rows]"),
        )),
    }
}

fn thresholds(call: &Call) -> Result<Thresholds> {
    let missing = "Thresholds is missing; lumex.flim.suggestThresholds finds them from the samples";
    let values = call
        .option("Thresholds", Argument::numbers)?
        .ok_or(Error::rejected("missingArgument", missing))?;
    Thresholds::new(values, polarity(call)?)
}

fn scan(call: &Call, size: [usize; 3]) -> Result<Scan> {
    let timing = Timing::new(
        call.get("BinWidth")?.number()?,
        call.option("Frequency", Argument::number)?
            .unwrap_or(f64::NAN),
        ["BinWidth", "Frequency"],
    )?;
    Scan::new(size, call.option("Fold", Argument::count)?, timing)
}

fn samples<'a>(call: &'a Call) -> Result<(Samples<'a>, Class)> {
    let (argument, classes) = (
        call.get("samples")?,
        [("int16", Class::Int16), ("uint16", Class::Uint16)],
    );
    let named = call.option("Class", |argument| argument.choice(&classes))?;
    if let Ok(file) = argument.text() {
        return Ok((Samples::File(file), named.unwrap_or(Class::Int16)));
    }
    let (class, values) = samples_of(
        argument,
        "a file's name, or an int16 or uint16 array (int16(x) converts)",
    )?;
    match named.is_some_and(|named| named != class) {
        true => Err(Error::bad_value(format!(
            "Class is for files, and samples is {}",
            class.name()
        ))),
        false => Ok((Samples::Array(values), class)),
    }
}

pub fn suggest_thresholds<'a>(call: &'a Call) -> Result<Job<'a>> {
    let photons = call.option("Photons", finite_count)?.unwrap_or(5);
    let ((samples, class), polarity) = (samples(call)?, polarity(call)?);
    Ok(Job::returning(move |monitor| {
        let values = match samples {
            Samples::Array(values) => values,
            Samples::File(name) => &file_start(name)?,
        };
        let found = Survey::new(values, class, polarity, photons)?.run(monitor)?;
        let column = |column: usize| found.heights.iter().map(move |row| row[column]);
        Ok(vec![
            Value::array(&[1, found.thresholds.len()], found.thresholds)?,
            Value::array(&[found.heights.len(), 2], column(0).chain(column(1)))?,
        ])
    }))
}

fn counting<'a>(call: &'a Call) -> Result<Counting<'a>> {
    let (argument, size) = (call.get("samples")?, call.option("Size", size_of_frame)?);
    let (samples, class) = samples(call)?;
    if let (Samples::File(_), None) = (samples, size) {
        let message = "Size is missing; a raw file needs 'Size', [perPixel columns rows]";
        return Err(Error::rejected("missingArgument", message));
    }
    let size = match (size, argument.shape()) {
        (Some(size), _) => size,
        (_, &[1, length]) => [length, 1, 1],
        (_, &[per_pixel, columns]) => [per_pixel, columns, 1],
        (_, &[per_pixel, columns, rows] | &[per_pixel, columns, rows, _]) => {
            [per_pixel, columns, rows]
        }
        _ => {
            let wanted = "perPixel x columns x rows, or that x frames";
            return Err(Error::bad_size(argument.mismatch(wanted)));
        }
    };

    let (thresholds, scan) = (thresholds(call)?, scan(call, size)?);
    let frames = chosen_frames(call).map(Argument::numbers).transpose()?;
    let source = Source::new(samples, class, scan.frame_length(), frames.as_deref())?;
    Counting::new(scan, &thresholds, source)
}

fn decays_job<'a>(
    scan: Scan,
    fill: impl FnOnce(&mut [u32], &Monitor) -> Result<()> + Send + 'a,
) -> Job<'a> {
    let counts = Output::real(Class::Uint32, &scan.shape.dimensions());
    Job::new(vec![counts], move |mut outputs, monitor| {
        fill(outputs[0].values(), monitor)?;
        Ok(vec![Value::record(data_set_fields(
            Value::Filled(0),
            scan.timing,
        ))])
    })
}

pub fn count<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (counting, device) = (counting(call)?, call.device()?);
    Ok(decays_job(counting.scan, move |counts, monitor| {
        counting.run(counts, device, monitor)
    }))
}

pub fn images<'a>(call: &'a Call) -> Result<Job<'a>> {
    let Ok(handle) = call.get("handle") else {
        let (counting, device) = (counting(call)?, call.device()?);
        return images_job(call, counting.scan, move |make, monitor| {
            counting.scan.check_drift(monitor);
            run_on(device, counting.cost(), monitor, |backend| {
                make(backend, &mut |take| {
                    counting.tallies(backend, monitor, take)
                })
            })
        });
    };
    let stream = STREAMS.get(handle)?;
    let scan = lock(&stream).scan;
    images_job(call, scan, move |make, monitor| {
        lock(&stream).take_frame(monitor, |backend, tally| {
            make(backend, &mut |take| take(0, tally))
        })
    })
}

pub fn stream<'a>(call: &'a Call) -> Result<Job<'a>> {
    let size = size_of_frame(call.get("Size")?)?;
    let (thresholds, scan, device) = (thresholds(call)?, scan(call, size)?, call.device()?);
    Ok(Job::returning(move |monitor| {
        let stream = Stream::new(scan, thresholds, device, monitor)?;
        Ok(vec![STREAMS.insert(Mutex::new(stream))])
    }))
}

pub fn push<'a>(call: &'a Call) -> Result<Job<'a>> {
    let stream = STREAMS.get(call.get("handle")?)?;
    let (class, chunk) = samples_of(call.get("chunk")?, "an int16 or uint16 array")?;
    Ok(Job::returning(move |monitor| {
        lock(&stream)
            .push(class, chunk, monitor)
            .map(|()| Vec::new())
    }))
}

pub fn frame<'a>(call: &'a Call) -> Result<Job<'a>> {
    let stream = STREAMS.get(call.get("handle")?)?;
    let scan = lock(&stream).require_frame()?.scan;
    Ok(decays_job(scan, move |counts, monitor| {
        lock(&stream).take_frame(monitor, |backend, tally| {
            tally.copy_to(backend, counts, monitor)
        })
    }))
}

pub fn state<'a>(call: &'a Call) -> Result<Job<'a>> {
    let stream = STREAMS.get(call.get("handle")?)?;
    Ok(Job::returning(move |_| {
        let stream = lock(&stream);
        Ok(vec![
            stream.frames_ready().into(),
            stream.samples_pending().into(),
        ])
    }))
}

pub fn reset<'a>(call: &'a Call) -> Result<Job<'a>> {
    let stream = STREAMS.get(call.get("handle")?)?;
    Ok(Job::returning(move |_| {
        lock(&stream).reset();
        Ok(Vec::new())
    }))
}

pub fn delete<'a>(call: &'a Call) -> Result<Job<'a>> {
    let handle = call.get("handle")?;
    // In a job, because freeing GPU memory must stay off the host's thread.
    Ok(Job::returning(move |_| {
        STREAMS.remove(handle).map(|()| Vec::new())
    }))
}
