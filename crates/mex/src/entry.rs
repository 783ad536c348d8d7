//! The entry point, in the order that lets both a panic and a host error end as a catchable error:
//!
//! 1. read the inputs (the host may throw);
//! 2. run the gateway (Rust may panic);
//! 3. create the outputs (the host may throw);
//! 4. run the job on a worker (Rust may panic);
//! 5. return the results, or drop everything and raise from a frame that owns nothing.

use std::ffi::c_int;
use std::slice;
use std::sync::Once;

use lumex_base::{ElementsMut, Error, Monitor, Placement, Result, cancellation, threads};

use crate::raw::{self, mxArray};
use crate::supervise::{guarded, supervise};
use crate::{Call, Job, Output, Value, create, read, reserve};

/// Defines a MEX file: its domain, and the gateway function of each command.
///
/// ```ignore
/// lumex_mex::gateway!("csdd", { "gaussian" => gaussian, "detect" => detect });
/// ```
#[macro_export]
macro_rules! gateway {
    ($domain:literal, { $($command:literal => $function:expr),* $(,)? }) => {
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn mexFunction(
            output_count: std::ffi::c_int,
            outputs: *mut *mut $crate::mxArray,
            input_count: std::ffi::c_int,
            inputs: *const *const $crate::mxArray,
        ) {
            const COMMANDS: &[(&str, $crate::Gateway)] = &[$(($command, $function)),*];
            // SAFETY: the host calls this with its own arguments, on its own thread.
            unsafe { $crate::enter($domain, COMMANDS, output_count, outputs, input_count, inputs) }
        }
    };
}

pub type Gateway = for<'a> fn(&'a Call<'a>) -> Result<Job<'a>>;

/// Octave 10 loads no file without this.
#[cfg(feature = "octave")]
#[unsafe(export_name = "__octave_mex_soversion__")]
static OCTAVE_ABI: c_int = 1;

/// Has Octave pass complex data as it is, instead of splitting a copy into two planes.
#[cfg(feature = "octave")]
#[unsafe(export_name = "__mx_has_interleaved_complex__")]
static INTERLEAVED_COMPLEX: c_int = 1;

/// Tells MATLAB that this file uses the interleaved-complex API of R2018a.
#[cfg(feature = "matlab")]
#[unsafe(export_name = "mexfilerequiredapiversion")]
extern "C" fn required_api_version(release: &mut u32, api: &mut u32) {
    (*release, *api) = (0x2018a, 0x0800_0000);
}

/// Messages quote damaged files, whose control characters must not reach the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        match letter.is_control() && !matches!(letter, '\n' | '\t') {
            true => shown.extend(letter.escape_debug()),
            false => shown.push(letter),
        }
    }
    shown
}

/// Text in a buffer that needs no destructor.
#[derive(Clone, Copy)]
struct PlainText<const N: usize>([u8; N]);

impl<const N: usize> PlainText<N> {
    fn new(text: &str) -> Self {
        let text = printable(text);
        let end = (0..N).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let mut buffer = [0; N];
        buffer[..end].copy_from_slice(&text.as_bytes()[..end]);
        Self(buffer)
    }
}

/// # Safety
/// The last four arguments must be those of `mexFunction`, on the host's thread.
pub unsafe fn enter(
    domain: &str,
    commands: &[(&'static str, Gateway)],
    output_count: c_int,
    outputs: *mut *mut mxArray,
    input_count: c_int,
    inputs: *const *const mxArray,
) {
    static FIRST_CALL: Once = Once::new();
    // SAFETY: the caller's promise. Inputs are never null, and there is room for one output even
    // when none is asked for.
    unsafe {
        // `clear` must not unmap code that our threads are running.
        FIRST_CALL.call_once(|| {
            raw::mexLock();
            raw::mexAtExit(release);
        });
        // Octave copies the name to report a failed allocation, without end if that fails too.
        #[cfg(feature = "octave")]
        raw::mexFunctionName();
        let inputs: &[&mxArray] = match input_count {
            0 => &[],
            count => slice::from_raw_parts(inputs.cast(), count as usize),
        };
        let mut name = "call";
        cancellation::set(false);
        reserve::forget_shortage();
        let outcome = serve(commands, &mut name, inputs, output_count.max(1) as usize);
        let failure = outcome.map(|arrays| outputs.copy_from(arrays.as_ptr(), arrays.len()));
        let failure = failure.map_err(reserve::true_cause).map_err(|error| {
            let identifier = format!("lumex:{domain}:{name}:{}", error.reason());
            (
                PlainText::<128>::new(&identifier),
                PlainText::<2048>::new(&error.to_string()),
            )
        });
        if let Err((identifier, message)) = failure {
            // Lets Octave raise a pending Ctrl-C itself, which unlike an error no `try` swallows.
            #[cfg(feature = "octave")]
            if crate::interrupt::is_pending() {
                raw::mexEvalString(c"pause(0);".as_ptr());
            }

            raw::mexErrMsgIdAndTxt(
                identifier.0.as_ptr().cast(),
                c"%s".as_ptr(),
                message.0.as_ptr(),
            );
        }
    }
}

/// Runs one command, setting `name` as soon as it is known.
///
/// # Safety
/// Only on the host's thread, outside `catch_unwind`.
unsafe fn serve(
    commands: &[(&'static str, Gateway)],
    name: &mut &'static str,
    inputs: &[&mxArray],
    output_count: usize,
) -> Result<Vec<*mut mxArray>> {
    // SAFETY: the caller's promise, here and in each block below.
    let read = |array, name: &str| unsafe { read::argument(array, name) };
    let Some((&command, pairs)) = inputs.split_first().filter(|split| split.1.len() % 2 == 0)
    else {
        return Err(Error::rejected(
            "badCall",
            "expected a command, then names and values",
        ));
    };
    let command = read(command, "the command")?;
    let monitor = Monitor::default();
    let mut arrays = Vec::new();

    let mut results = match command.text()? {
        "trim" => off_host_thread(lumex_gpu::trim),
        "holdings" => vec![holdings()?],
        "release" => {
            release();
            Vec::new()
        }
        text => {
            let found = commands.iter().find(|entry| entry.0 == text);
            let unknown = || Error::rejected("badCall", command.mismatch("one that this file has"));
            let gateway;
            (*name, gateway) = *found.ok_or_else(unknown)?;
            // Deleting a handle is a way out of a shortage.
            if let Err(shortage) = reserve::restore()
                && text != "delete"
            {
                return Err(shortage);
            }
            let named = pairs
                .chunks(2)
                .map(|pair| read(pair[1], read(pair[0], "a name")?.text()?));
            let call = Call {
                arguments: named.collect::<Result<_>>()?,
            };

            let Job { outputs, work } = guarded(|| gateway(&call))?;
            let label = call.shows_progress()?.then(|| format!("Lumex {name}"));
            let mut data = Vec::new();
            for output in &outputs {
                // SAFETY: as above.
                let (array, bytes) = unsafe { create::output(output) }?;
                arrays.push(Some(array));
                data.push((output, bytes));
            }
            let work = || {
                let zeroed = |(output, data): (&Output, create::Data<'static>)| {
                    Ok(ElementsMut::from_bytes(
                        output.class,
                        data.zeroed(output.is_lazy)?,
                    ))
                };
                work(
                    data.into_iter().map(zeroed).collect::<Result<_>>()?,
                    &monitor,
                )
            };
            // SAFETY: as above.
            unsafe { supervise(work, &monitor, label.as_deref()) }?
        }
    };

    results.insert(0, report(&monitor));
    let Some(wanted) = results.get(..output_count) else {
        let message = format!("there are only {} outputs", results.len() - 1);
        return Err(Error::rejected("tooManyOutputs", message));
    };
    // SAFETY: as above.
    (wanted
        .iter()
        .map(|value| unsafe { create::value(value, &mut arrays) }))
    .collect()
}

/// The first output of every command, from which the wrappers keep `lastRun` and raise warnings.
fn report(monitor: &Monitor) -> Value {
    let (device, gpu) = match monitor.placement() {
        None => ("", 0),
        Some(Placement::Cpu) => ("cpu", 0),
        Some(Placement::Gpu(number)) => ("gpu", number),
    };
    let warnings = monitor.take_warnings().into_iter().map(|warning| {
        [
            warning.identifier.into(),
            Value::Text(printable(&warning.message)),
            warning.once.into(),
        ]
    });
    let warnings = Value::structs(["identifier", "message", "once"], warnings);
    Value::record([
        ("device", device.into()),
        ("gpu", gpu.into()),
        ("warnings", warnings),
    ])
}

/// See [`lumex_gpu::Holdings`].
fn holdings() -> Result<Value> {
    let held = lumex_gpu::holdings();
    Ok(Value::record([
        ("usedBytes", held.used_bytes.into()),
        ("idleBytes", held.idle_bytes.into()),
        ("peakBytes", held.peak_bytes.into()),
        ("objects", held.objects.into()),
        ("launched", Value::texts(&held.launched)?),
    ]))
}

/// Keeps the host thread's CUDA context as it is, and a panic away from the host.
fn off_host_thread(work: fn()) -> Vec<Value> {
    let _ = std::thread::Builder::new()
        .spawn(work)
        .map(|thread| thread.join());
    Vec::new()
}

extern "C" fn release() {
    off_host_thread(|| {
        lumex_gpu::release();
        threads::stop();
    });
    reserve::release();
}
