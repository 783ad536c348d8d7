//! Reading the host's arrays into [`Argument`]s. Any call here may throw.

use std::ffi::CStr;
use std::slice;

use lumex_base::{Elements, Error, Result};

use crate::argument::{Argument, Content};
use crate::raw::{self, mxArray};

/// Deeper structs and cells are refused rather than followed to the end of the stack.
const DEEPEST_NESTING: usize = 16;

/// # Safety
/// Only on the host's thread, outside `catch_unwind`, with an array that lasts for `'a`.
pub unsafe fn argument<'a>(array: &'a mxArray, name: String, depth: usize) -> Result<Argument<'a>> {
    if depth > DEEPEST_NESTING {
        let message = format!("{name} is nested more than {DEEPEST_NESTING} deep");
        return Err(Error::bad_class(message));
    }
    let shape = array.dimensions().to_vec();
    let (id, count) = (array.raw_class_id(), array.numel());
    // SAFETY: the caller's promise. Each accessor suits the class tested before it, and the host
    // holds as many elements as it reports.
    let content = unsafe {
        match raw::class_of(id) {
            Some(class) if array.is_sparse() => Content::Other(format!("sparse {}", class.name())),
            Some(class) => {
                let complex = array.is_complex();
                let length = raw::data_bytes(class, complex, &shape).unwrap_or(0);
                let bytes = borrow(length, || raw::mxGetData(array).cast());
                let elements = Elements::from_bytes(class, bytes);
                Content::Numbers { elements, complex }
            }
            None if id == raw::CHAR => {
                Content::Text(raw::decode(borrow(count, || raw::mxGetChars(array))))
            }
            None if id == raw::CELL => {
                let item = |i| member(cell_item(array, i), format!("{name}{{{}}}", i + 1), depth);
                Content::Cell((0..count).map(item).collect::<Result<_>>()?)
            }
            None if id == raw::STRUCT && count == 1 => {
                let field = |(field, value): (String, _)| {
                    let value = member(value, format!("{name}.{field}"), depth)?;
                    Ok((field, value))
                };
                Content::Struct(
                    fields(array)
                        .into_iter()
                        .map(field)
                        .collect::<Result<_>>()?,
                )
            }
            None => {
                let class = CStr::from_ptr(raw::mxGetClassName(array));
                Content::Other(class.to_string_lossy().into_owned())
            }
        }
    };
    Ok(Argument {
        name,
        shape,
        content,
    })
}

/// # Safety
/// As for [`argument`].
unsafe fn member(array: Option<&mxArray>, name: String, depth: usize) -> Result<Argument<'_>> {
    match array {
        // SAFETY: the caller's promise.
        Some(array) => unsafe { argument(array, name, depth + 1) },
        None => Ok(Argument::unset(name)),
    }
}

/// # Safety
/// Unless `length` is 0, `data` must return that many elements that last for `'a`.
unsafe fn borrow<'a, T>(length: usize, data: impl FnOnce() -> *mut T) -> &'a [T] {
    match length {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { slice::from_raw_parts(data(), length) },
    }
}

#[cfg(feature = "matlab")]
use matlab::{cell_item, fields};
#[cfg(feature = "octave")]
use octave::{cell_item, fields};

#[cfg(feature = "matlab")]
mod matlab {
    use super::{CStr, mxArray, raw};

    pub unsafe fn cell_item(cell: &mxArray, index: usize) -> Option<&mxArray> {
        // SAFETY: as for `argument`; an item that was never set is null.
        unsafe { raw::mxGetCell(cell, index).as_ref() }
    }

    pub unsafe fn fields(record: &mxArray) -> Vec<(String, Option<&mxArray>)> {
        // SAFETY: as for `argument`; a field that was never set is null.
        unsafe {
            let field = |number| {
                let name = CStr::from_ptr(raw::mxGetFieldNameByNumber(record, number));
                let value = raw::mxGetFieldByNumber(record, 0, number).as_ref();
                (name.to_string_lossy().into_owned(), value)
            };
            (0..raw::mxGetNumberOfFields(record)).map(field).collect()
        }
    }
}

/// Octave's own accessors first copy the whole container, and in Octave 7 that copy overruns the
/// heap if it holds complex data. The interpreter hands out each member as it is.
#[cfg(feature = "octave")]
mod octave {
    use super::{CStr, borrow, mxArray, raw};
    use crate::{Value, create};

    unsafe fn evaluate<'a>(function: &CStr, inputs: &[*const mxArray]) -> Option<&'a mxArray> {
        let mut output = std::ptr::null_mut();
        // SAFETY: as for `argument`; the output lasts until the MEX call ends.
        unsafe {
            let (count, inputs) = (inputs.len() as i32, inputs.as_ptr());
            raw::mexCallMATLABWithTrap(1, &raw mut output, count, inputs, function.as_ptr());
            output.as_ref()
        }
    }

    pub unsafe fn cell_item(cell: &mxArray, index: usize) -> Option<&mxArray> {
        let subscripts = Value::Cell(vec![(index + 1).into()]);
        let reference = Value::record([("type", "{}".into()), ("subs", subscripts)]);
        // SAFETY: as for `argument`.
        unsafe {
            evaluate(
                c"subsref",
                &[cell, create::value(&reference, &mut []).ok()?],
            )
        }
    }

    pub unsafe fn fields(record: &mxArray) -> Vec<(String, Option<&mxArray>)> {
        // SAFETY: as for `argument`; both functions return a cell with one item for each field.
        unsafe {
            let names = evaluate(c"fieldnames", &[record]);
            let Some((names, values)) = names.zip(evaluate(c"struct2cell", &[record])) else {
                return Vec::new();
            };
            let field = |index| {
                let name = cell_item(names, index)?;
                let name = raw::decode(borrow(name.numel(), || raw::mxGetChars(name)));
                Some((name, cell_item(values, index)))
            };
            (0..names.numel()).filter_map(field).collect()
        }
    }
}
