//! Listing the kernels of a fatbin.

use std::ffi::{CStr, c_char, c_uint};
use std::ptr::{null, null_mut};

use lumex_base::Result;
use lumex_gpu::raw::sys::{self, CUfunction, CUmodule, CUresult};
use lumex_gpu::raw::{DriverError, result};
use lumex_mex::{Call, Job, Value};

use crate::neighbour::{Outcome, in_context};

type Count = unsafe extern "C" fn(*mut c_uint, CUmodule) -> CUresult;
type Enumerate = unsafe extern "C" fn(*mut CUfunction, c_uint, CUmodule) -> CUresult;
type Name = unsafe extern "C" fn(*mut *const c_char, CUfunction) -> CUresult;

/// A function of CUDA 12.4, which is newer than those that Lumex binds.
///
/// # Safety
/// `F` must be its type.
unsafe fn newer<F: Copy>(name: &CStr) -> Outcome<F> {
    // SAFETY: the caller's promise; the driver is loaded and stays so.
    let found = unsafe { sys::culib().get::<F>(name.to_bytes_with_nul()) };
    (found.map(|function| *function)).map_err(|_| DriverError(CUresult::CUDA_ERROR_NOT_SUPPORTED))
}

/// The names in a fatbin that nvcc wrote.
pub fn names<'a>(call: &'a Call) -> Result<Job<'a>> {
    let fatbin = call.get("fatbin")?.array()?.elements.bytes();
    // SAFETY: the types are those of `cuda.h`, there is room for `count` functions, and each name
    // is copied before its module goes.
    in_context(call, move |_| unsafe {
        let (module, mut count) = (result::module::load_data(fatbin.as_ptr().cast())?, 0);
        newer::<Count>(c"cuModuleGetFunctionCount")?(&raw mut count, module).result()?;
        let mut functions = vec![null_mut(); count as usize];
        newer::<Enumerate>(c"cuModuleEnumerateFunctions")?(functions.as_mut_ptr(), count, module)
            .result()?;
        let mut names = Vec::new();
        for function in functions {
            let mut name = null();
            newer::<Name>(c"cuFuncGetName")?(&raw mut name, function).result()?;
            names.push(Value::Text(CStr::from_ptr(name).to_string_lossy().into()));
        }
        result::module::unload(module)?;
        Ok(vec![Value::Cell(names)])
    })
}
