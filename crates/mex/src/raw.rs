//! The host functions that rustmex lacks or declares as unable to throw.
//!
//! Hosts raise errors, lack of memory among them, as C++ exceptions. One that crosses an
//! `extern "C"` call or meets `catch_unwind` aborts the process.

use std::ffi::{c_char, c_int, c_void};

use lumex_base::Class;
pub use rustmex::mxArray;

/// Declares each function under MATLAB's name and Octave's, which has the suffix in brackets.
macro_rules! host_functions {
    ($(fn $name:ident [$($suffix:literal)?] $parameters:tt $(-> $result:ty)?;)*) => {
        unsafe extern "C-unwind" {$(
            #[cfg_attr(feature = "matlab", link_name = concat!(stringify!($name), "_800"))]
            #[cfg_attr(feature = "octave", link_name = concat!(stringify!($name) $(, $suffix)?))]
            pub fn $name $parameters $(-> $result)?;
        )*}
    };
}

host_functions! {
    fn mexAtExit [] (hook: extern "C" fn()) -> c_int;
    fn mexErrMsgIdAndTxt [] (identifier: *const c_char, format: *const c_char, ...);
    fn mexLock [] ();
    fn mexPrintf [] (format: *const c_char, ...) -> c_int;
    fn mxCreateCellArray ["_interleaved"] (rank: usize, shape: *const usize) -> *mut mxArray;
    fn mxCreateCharArray ["_interleaved"] (rank: usize, shape: *const usize) -> *mut mxArray;
    fn mxCreateLogicalArray ["_interleaved"] (rank: usize, shape: *const usize) -> *mut mxArray;
    fn mxCreateUninitNumericArray ["_interleaved"] (
        rank: usize, shape: *const usize, class: u32, complex: u32
    ) -> *mut mxArray;
    fn mxCreateStructArray ["_interleaved"] (
        rank: usize, shape: *const usize, count: c_int, names: *const *const c_char
    ) -> *mut mxArray;
    fn mxGetChars [] (array: *const mxArray) -> *mut Char;
    fn mxGetClassName [] (array: *const mxArray) -> *const c_char;
    fn mxGetData [] (array: *const mxArray) -> *mut c_void;
    fn mxSetCell [] (array: *mut mxArray, index: usize, value: *mut mxArray);
    fn mxSetFieldByNumber [] (array: *mut mxArray, index: usize, field: c_int, value: *mut mxArray);
}

#[cfg(feature = "octave")]
host_functions! {
    fn mexCallMATLABWithTrap [] (
        output_count: c_int, outputs: *mut *mut mxArray,
        input_count: c_int, inputs: *const *const mxArray, function: *const c_char
    ) -> *mut mxArray;
    fn mexEvalString [] (code: *const c_char) -> c_int;
    fn mexFunctionName [] () -> *const c_char;
    fn mxMalloc [] (bytes: usize) -> *mut c_void;
    fn mxSetData [] (array: *mut mxArray, data: *mut c_void);
    fn mxSetDimensions [] (array: *mut mxArray, shape: *const usize, rank: usize) -> c_int;
}

#[cfg(feature = "matlab")]
host_functions! {
    fn mxGetCell [] (array: *const mxArray, index: usize) -> *mut mxArray;
    fn mxGetFieldByNumber [] (array: *const mxArray, index: usize, field: c_int) -> *mut mxArray;
    fn mxGetFieldNameByNumber [] (array: *const mxArray, field: c_int) -> *const c_char;
    fn mxGetNumberOfFields [] (array: *const mxArray) -> c_int;
}

/// Octave's text is UTF-8.
#[cfg(feature = "octave")]
pub type Char = u8;
/// MATLAB's text is UTF-16.
#[cfg(feature = "matlab")]
pub type Char = u16;

/// Nothing is replaced, since that would turn a file's name into another.
pub fn decode(units: &[Char]) -> Option<String> {
    #[cfg(feature = "octave")]
    return String::from_utf8(units.into()).ok();
    #[cfg(feature = "matlab")]
    return String::from_utf16(units).ok();
}

pub fn encode(text: &str) -> impl Iterator<Item = Char> {
    #[cfg(feature = "octave")]
    return text.bytes();
    #[cfg(feature = "matlab")]
    return text.encode_utf16();
}

pub const CELL: u32 = 1;
pub const STRUCT: u32 = 2;
pub const CHAR: u32 = 4;

const CLASS_IDS: [(Class, u32); 11] = [
    (Class::Logical, 3),
    (Class::Double, 6),
    (Class::Single, 7),
    (Class::Int8, 8),
    (Class::Uint8, 9),
    (Class::Int16, 10),
    (Class::Uint16, 11),
    (Class::Int32, 12),
    (Class::Uint32, 13),
    (Class::Int64, 14),
    (Class::Uint64, 15),
];

pub fn class_of(id: u32) -> Option<Class> {
    CLASS_IDS.iter().find(|row| row.1 == id).map(|row| row.0)
}

pub fn id_of(class: Class) -> u32 {
    let row = CLASS_IDS.iter().find(|row| row.0 == class);
    row.expect("every class is listed").1
}

/// The bytes of an array's data, or `None` if no address space could hold them.
pub fn data_bytes(class: Class, complex: bool, shape: &[usize]) -> Option<usize> {
    let element = class.size() << usize::from(complex);
    let bytes = shape
        .iter()
        .try_fold(element, |bytes, &n| bytes.checked_mul(n));
    if shape.contains(&0) {
        Some(0)
    } else {
        bytes.filter(|&n| n <= isize::MAX as usize)
    }
}
