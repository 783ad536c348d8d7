//! Loading kernels and launching them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::{CString, c_void};
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::{Arc, Once};

use cudarc::driver::{result, sys};
use lumex_base::threads::lock;
use lumex_base::{Error, Real, Result};
use lumex_kernels::Fatbin;

use crate::Gpu;
use crate::context::Context;
use crate::driver::{During, describe, lack_of_memory};
use crate::holdings::note_launch;

/// The fatbins loaded on one device.
pub(crate) struct Modules {
    context: Arc<Context>,
    loaded: HashMap<&'static str, sys::CUmodule>,
}

// SAFETY: the driver lets any thread use a module.
unsafe impl Send for Modules {}

impl Modules {
    pub fn new(context: &Arc<Context>) -> Self {
        Self {
            context: Arc::clone(context),
            loaded: HashMap::new(),
        }
    }

    fn load(&mut self, fatbin: &Fatbin) -> Result<sys::CUmodule> {
        let vacancy = match self.loaded.entry(fatbin.name) {
            Entry::Occupied(module) => return Ok(*module.get()),
            Entry::Vacant(vacancy) => vacancy,
        };
        // SAFETY: nvcc wrote these bytes; a build without them never opens a device.
        let module = unsafe { result::module::load_data(fatbin.bytes.as_ptr().cast()) };
        let refused = |error| {
            lack_of_memory(error, "loading kernels").unwrap_or_else(|| {
                Error::NoGpu(format!(
                    "the kernels, built by {} for {}, do not load on this card and driver ({}); \
                     update the driver, or install a Lumex that was built for this card",
                    lumex_kernels::COMPILER,
                    lumex_kernels::ARCHITECTURES.join(", "),
                    describe(error),
                ))
            })
        };
        Ok(*vacancy.insert(module.map_err(refused)?))
    }
}

impl Drop for Modules {
    fn drop(&mut self) {
        for &module in self.loaded.values() {
            // SAFETY: kernels borrow the `Gpu` that owns this, so none is left.
            (self.context).dispose(|| unsafe { result::module::unload(module) });
        }
    }
}

/// The shape of a launch.
#[derive(Debug, Clone, Copy)]
pub struct Launch {
    pub blocks: usize,
    pub threads_per_block: u32,
}

impl Launch {
    /// Enough blocks for `threads` threads in all.
    pub fn covering(threads: usize, threads_per_block: u32) -> Self {
        Self {
            blocks: threads.div_ceil(threads_per_block as usize),
            threads_per_block,
        }
    }
}

/// A kernel that takes one struct, mirrored in Rust by a `repr(C)` type.
pub struct Kernel<'a> {
    gpu: &'a Gpu,
    file: &'static str,
    name: String,
    function: sys::CUfunction,
    shared_bytes: u32,
    first_launch: Once,
}

impl Gpu {
    /// The version of a kernel that computes in `T`.
    pub fn kernel_in<T: Real>(&self, fatbin: &Fatbin, name: &str) -> Result<Kernel<'_>> {
        self.kernel(fatbin, format!("{name}_{}", T::KERNEL_SUFFIX))
    }

    pub fn kernel(&self, fatbin: &Fatbin, name: impl Into<String>) -> Result<Kernel<'_>> {
        let name = name.into();
        self.context.bind()?;
        let module = lock(&self.modules).load(fatbin)?;
        let symbol = CString::new(name.as_str()).expect("kernel names hold no NUL");
        // SAFETY: the module stays loaded as long as `self`.
        let function = unsafe { result::module::get_function(module, symbol) }.during(&name)?;
        Ok(Kernel {
            gpu: self,
            file: fatbin.name,
            name,
            function,
            shared_bytes: 0,
            first_launch: Once::new(),
        })
    }
}

impl Kernel<'_> {
    /// Gives each block this much `extern __shared__` memory. Every card has 64 KiB.
    pub fn with_shared(self, shared_bytes: u32) -> Result<Self> {
        let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        // SAFETY: the function stays loaded as long as its `Gpu`.
        let status = unsafe { sys::cuFuncSetAttribute(self.function, limit, shared_bytes as i32) };
        status.result().during(&self.name)?;
        Ok(Self {
            shared_bytes,
            ..self
        })
    }

    /// Queues the kernel behind all earlier work.
    pub fn launch<A: Copy>(&self, launch: Launch, arguments: &A) -> Result<()> {
        if launch.blocks == 0 {
            return Ok(());
        }
        let blocks = u32::try_from(launch.blocks).expect("no device holds data for 2^32 blocks");
        (self.first_launch).call_once(|| note_launch(self.file, &self.name));
        let mut size = size_of::<A>();
        // Passing the size along keeps the driver within `arguments` whatever the kernel takes.
        let mut extra: [*mut c_void; 5] = [
            without_provenance_mut(sys::CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT as usize),
            std::ptr::from_ref(arguments).cast_mut().cast(),
            without_provenance_mut(sys::CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT as usize),
            (&raw mut size).cast(),
            without_provenance_mut(sys::CU_LAUNCH_PARAM_END_AS_INT as usize),
        ];
        let (threads, stream) = (launch.threads_per_block, self.gpu.stream.raw);
        self.gpu.context.bind()?;
        // SAFETY: the driver copies `size` bytes before it returns. A wrong device address is a
        // GPU fault, which comes back as an error.
        let status = unsafe {
            let extra = extra.as_mut_ptr();
            sys::cuLaunchKernel(
                self.function,
                blocks,
                1,
                1,
                threads,
                1,
                1,
                self.shared_bytes,
                stream,
                null_mut(),
                extra,
            )
        };
        status.result().during(&self.name)
    }
}
