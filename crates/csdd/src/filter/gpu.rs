//! Filtering on the GPU, in as few trips as its memory allows.
//!
//! The dimensions up to the last filtered one make a page. As many pages as fit travel together.
//! If not even one fits, each pass makes its own trips, with as many lines as fit.

use lumex_base::{Array, ElementsMut, Monitor, Real, Result, memory};
use lumex_gpu::{Gpu, Span};
use ndarray::{ArrayViewMut3, Axis};

use super::{Filter, Pass, cpu};
use crate::lines::{self, Lines, Padding};

/// A trip with more pages than this holds is no faster, and keeps Ctrl-C waiting.
const TRIP_BYTES: usize = 1 << 30;

pub fn apply<T: Real>(
    gpu: &Gpu,
    filter: &Filter,
    input: Array,
    output: &mut ElementsMut,
    monitor: &Monitor,
) -> Result<()> {
    let rank = filter
        .passes()
        .map(|pass| pass.dimension + 1)
        .max()
        .unwrap_or(0);
    let page: Vec<_> = (0..rank).map(|dimension| input.length(dimension)).collect();
    let page_length: usize = page.iter().product();
    let converting = [input.class(), output.class()].map(Gpu::conversion_bytes::<T>);
    let page_bytes =
        resident_bytes::<T>(filter, &page) + page_length * converting[0].max(converting[1]);

    let available = gpu.available_memory()?;
    if page_bytes > available {
        return cpu::by_passes::<T>(filter, input, output, |pass, source, target| {
            if let Some(source) = source {
                target.copy_from_slice(source);
            }
            pass_in_trips(
                gpu,
                pass,
                filter.padding,
                pass.lines(input.shape),
                target,
                monitor,
            )
        });
    }
    let length = input.elements.len();
    let trip_length = length.min(page_length * (available.min(TRIP_BYTES) / page_bytes).max(1));
    let buffer = gpu.allocate::<T>(trip_length)?;
    for start in (0..length).step_by(trip_length) {
        let range = start..length.min(start + trip_length);
        let data = buffer.span(0..range.len());
        gpu.upload_as(input.elements.slice(range.clone()), data)?;
        monitor.check()?;
        apply_resident(
            gpu,
            filter,
            &[&page[..], &[range.len() / page_length]].concat(),
            data,
        )?;
        gpu.download_as(data, &mut output.slice(range))?;
        monitor.advance(filter.work(data.len()))?;
    }
    Ok(())
}

/// The device memory that [`apply_resident`] takes, its data included.
pub fn resident_bytes<T: Real>(filter: &Filter, shape: &[usize]) -> usize {
    let states = |pass: &Pass| lines::gpu::state_length(&pass.filter, pass.lines(shape));
    let arrays = filter.terms.len().min(3) * shape.iter().product::<usize>();
    (arrays + filter.passes().map(states).max().unwrap_or(0)) * size_of::<T>()
}

/// Queues the filtering, in place, of an array that is on the device.
pub fn apply_resident<T: Real>(
    gpu: &Gpu,
    filter: &Filter,
    shape: &[usize],
    data: Span<T>,
) -> Result<()> {
    let compute_term = |passes: &[Pass], target: Span<T>| {
        passes.iter().enumerate().try_for_each(|(index, pass)| {
            let source = if index == 0 { data } else { target };
            lines::gpu::filter(
                gpu,
                &pass.filter,
                filter.padding,
                pass.lines(shape),
                source,
                target,
            )
        })
    };
    let (last, earlier) = filter.terms.split_last().expect("a filter has a term");
    let Some((first, middle)) = earlier.split_first() else {
        return compute_term(last, data);
    };
    let sum = gpu.allocate(data.len())?;
    compute_term(first, sum.all())?;
    for passes in middle {
        let term = gpu.allocate(data.len())?;
        compute_term(passes, term.all())?;
        lines::gpu::add(gpu, sum.all(), term.all())?;
    }
    compute_term(last, data)?;
    lines::gpu::add(gpu, data, sum.all())
}

fn pass_in_trips<T: Real>(
    gpu: &Gpu,
    pass: &Pass,
    padding: Padding,
    lines: Lines,
    data: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let states = lines::gpu::state_length(
        &pass.filter,
        Lines {
            inner: 1,
            outer: 1,
            ..lines
        },
    );
    let line_bytes = (lines.length + states) * size_of::<T>();
    let fitting = (gpu.available_memory()?.min(TRIP_BYTES) / line_bytes).clamp(1, lines.count());
    let (inner, outer) = (fitting.min(lines.inner), (fitting / lines.inner).max(1));
    let buffer = gpu.allocate(inner * lines.length * outer)?;
    let mut packed = memory::zeroed::<T>(inner * lines.length * outer)?;

    let mut data = ArrayViewMut3::from_shape(lines.row_major(), data).expect("the lines cover it");
    for mut sheets in data.axis_chunks_iter_mut(Axis(0), outer) {
        for mut part in sheets.axis_chunks_iter_mut(Axis(2), inner) {
            let (outer, length, inner) = part.dim();
            let mut packed = ArrayViewMut3::from_shape(part.dim(), &mut packed).expect("it fits");
            packed.assign(&part);
            let values = packed.as_slice_mut().expect("it is contiguous");
            let trip = buffer.span(0..values.len());
            gpu.upload(values, trip)?;
            lines::gpu::filter(
                gpu,
                &pass.filter,
                padding,
                Lines {
                    inner,
                    length,
                    outer,
                },
                trip,
                trip,
            )?;
            gpu.download(trip, values)?;
            part.assign(&packed);
            monitor.advance(part.len())?;
        }
    }
    Ok(())
}
