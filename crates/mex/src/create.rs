//! Making the host's arrays. Any call here may throw.
//!
//! Nothing is freed from Rust: the host frees what a call made and did not return.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::slice;

use lumex_base::{Class, Error, Result, memory};

use crate::raw::{self, mxArray};
use crate::{Output, Value};

/// The data of a new array.
pub enum Data<'a> {
    Uninitialised(&'a mut [MaybeUninit<u8>]),
    #[cfg(feature = "octave")]
    Zeros(&'a mut [u8]),
}

impl<'a> Data<'a> {
    /// Call it on Lumex's threads.
    pub fn zeroed(self, is_lazy: bool) -> Result<&'a mut [u8]> {
        match self {
            Self::Uninitialised(bytes) if is_lazy => memory::zero_lazily(bytes),
            Self::Uninitialised(bytes) => memory::touch(bytes, 0),
            #[cfg(feature = "octave")]
            Self::Zeros(bytes) => Ok(bytes),
        }
    }
}

/// Makes an array for a job to fill.
///
/// # Safety
/// As for [`blank`].
pub unsafe fn output<'a>(output: &Output) -> Result<(*mut mxArray, Data<'a>)> {
    // SAFETY: the caller's promise, here and below.
    #[cfg(feature = "octave")]
    if let Some(made) = unsafe { by_interpreter(output) } {
        return made;
    }
    // SAFETY: as above.
    unsafe { blank(output) }.map(|(array, bytes)| (array, Data::Uninitialised(bytes)))
}

/// Octave copies an integer array that a MEX file returns, unless the interpreter made it. This one
/// is a sum over no terms, which Octave clears whole lines at a time; `zeros` writes each element.
///
/// # Safety
/// As for [`blank`].
#[cfg(feature = "octave")]
unsafe fn by_interpreter<'a>(output: &Output) -> Option<Result<(*mut mxArray, Data<'a>)>> {
    let bytes = raw::data_bytes(output.class, output.complex, &output.shape)?;
    let is_worthwhile = output.class.is_integer() && !output.complex && bytes >= 1 << 20;
    is_worthwhile.then(|| {
        let no_terms = Output::real(output.class, &[&output.shape[..], &[0]].concat());
        // SAFETY: the caller's promise. Nothing else shares the new array's `bytes` zeros.
        unsafe {
            let inputs = [
                value(&"sum".into(), &mut [])?,
                blank(&no_terms)?.0,
                value(&no_terms.shape.len().into(), &mut [])?,
                value(&"native".into(), &mut [])?,
            ];
            let mut array = std::ptr::null_mut();
            #[cfg(target_os = "linux")]
            let _prefault = lumex_base::prefault::Prefault::next_allocation(bytes);
            raw::mexCallMATLABWithTrap(
                1,
                &raw mut array,
                inputs.len() as i32,
                inputs.as_ptr().cast(),
                c"builtin".as_ptr(),
            );
            let data = present(raw::mxGetData(present(array, bytes)?), bytes)?;
            Ok((
                array,
                Data::Zeros(slice::from_raw_parts_mut(data.cast(), bytes)),
            ))
        }
    })
}

/// Makes an array, and returns it with its uninitialised data. Octave would zero it on one thread.
///
/// # Safety
/// Only on the host's thread, outside `catch_unwind`. The data lasts until the MEX call ends.
unsafe fn blank<'a>(output: &Output) -> Result<(*mut mxArray, &'a mut [MaybeUninit<u8>])> {
    let Output {
        class,
        complex,
        ref shape,
        ..
    } = *output;
    let bytes = raw::data_bytes(class, complex, shape);
    let bytes = bytes.ok_or(Error::OutOfMemory { bytes: usize::MAX })?;
    let (rank, lengths, id) = (shape.len(), shape.as_ptr(), raw::id_of(class));
    // SAFETY: the caller's promise; the host has allocated `bytes` bytes that nothing else uses.
    unsafe {
        let array = match (class, complex) {
            (Class::Logical, _) => raw::mxCreateLogicalArray(rank, lengths),
            // Octave 7 gives an interleaved complex array half the memory it needs.
            #[cfg(feature = "octave")]
            (_, true) if bytes > 0 => {
                let data = raw::mxMalloc(bytes);
                let array = raw::mxCreateUninitNumericArray(2, [0, 0].as_ptr(), id, 1);
                raw::mxSetData(array, data);
                raw::mxSetDimensions(array, lengths, rank);
                array
            }
            _ => raw::mxCreateUninitNumericArray(rank, lengths, id, complex.into()),
        };
        let array = present(array, bytes)?;
        let data = match bytes {
            0 => &mut [],
            _ => slice::from_raw_parts_mut(present(raw::mxGetData(array), bytes)?.cast(), bytes),
        };
        Ok((array, data))
    }
}

/// Octave reports some failed allocations by a null pointer instead of throwing.
fn present<T>(pointer: *mut T, bytes: usize) -> Result<*mut T> {
    (NonNull::new(pointer).map(NonNull::as_ptr)).ok_or(Error::OutOfMemory { bytes })
}

/// Makes the array for a value. Each [`Value::Filled`] takes its array out of `filled`.
///
/// # Safety
/// Only on the host's thread, outside `catch_unwind`.
pub unsafe fn value(source: &Value, filled: &mut [Option<*mut mxArray>]) -> Result<*mut mxArray> {
    // SAFETY: the caller's promise. Every index lies within the array made just before it.
    unsafe {
        match source {
            Value::Filled(index) => (filled.get_mut(*index).and_then(Option::take))
                .ok_or_else(|| Error::Internal(format!("no output {index} is left to return"))),
            Value::Numbers { layout, bytes } => {
                let (array, data) = blank(layout)?;
                if data.len() != bytes.len() {
                    return Err(Error::Internal("a result does not fit its shape".into()));
                }
                data.as_mut_ptr()
                    .copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len());
                Ok(array)
            }
            Value::Text(text) => {
                let length = raw::encode(text).count();
                let shape = [length.min(1), length];
                let array = present(raw::mxCreateCharArray(2, shape.as_ptr()), length)?;
                if length > 0 {
                    let target = present(raw::mxGetChars(array), length)?;
                    for (index, unit) in raw::encode(text).enumerate() {
                        target.add(index).write(unit);
                    }
                }
                Ok(array)
            }
            Value::Cell(items) => {
                let array = present(raw::mxCreateCellArray(2, [items.len(), 1].as_ptr()), 0)?;
                for (index, item) in items.iter().enumerate() {
                    raw::mxSetCell(array, index, value(item, filled)?);
                }
                Ok(array)
            }
            Value::Structs { fields, rows } => {
                let names = fields.iter().map(|name| CString::new(name.as_str()));
                let names: Vec<_> = (names.collect::<std::result::Result<_, _>>())
                    .map_err(|_| Error::bad_value("a field name holds a NUL character"))?;
                let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
                let (shape, count) = ([rows.len(), 1], names.len() as i32);
                let array = raw::mxCreateStructArray(2, shape.as_ptr(), count, pointers.as_ptr());
                let array = present(array, 0)?;
                for (index, row) in rows.iter().enumerate() {
                    for (field, item) in (0..count).zip(row) {
                        raw::mxSetFieldByNumber(array, index, field, value(item, filled)?);
                    }
                }
                Ok(array)
            }
        }
    }
}
