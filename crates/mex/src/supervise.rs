//! Running a job on Lumex's threads while the host's thread watches for Ctrl-C and prints progress.

use std::any::Any;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use lumex_base::{Error, Monitor, Result, cancellation, threads};

use crate::{Value, interrupt, raw};

const POLL: Duration = Duration::from_millis(20);
const FIRST_REPORT: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

type Outcome = Result<Vec<Value>>;

/// Turns a panic into an error. `work` must not call the host.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::Internal(text(&*panic))))
}

fn text(panic: &dyn Any) -> String {
    let literal = panic.downcast_ref::<&str>().copied();
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    literal.or(formatted).unwrap_or("a panic").into()
}

/// Keeps what the worker borrows alive until it ends, even if the host throws meanwhile. Rayon's
/// scopes cannot do this, since they would meet that exception with `catch_unwind`.
struct Running<'a> {
    outcome: Receiver<Outcome>,
    monitor: &'a Monitor,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.monitor.cancel();
        while self.outcome.recv().is_ok() {}
    }
}

/// Runs `work` to its end, printing progress under `label` if there is one.
///
/// # Safety
/// Only on the host's thread, outside `catch_unwind`.
pub unsafe fn supervise(
    work: impl FnOnce() -> Outcome + Send,
    monitor: &Monitor,
    label: Option<&str>,
) -> Outcome {
    let pool = guarded(threads::pool)?;
    let (sender, outcome) = sync_channel(1);
    let task: Box<dyn FnOnce() + Send + '_> = Box::new(move || drop(sender.send(guarded(work))));
    // SAFETY: `running` blocks until the task drops its sender, after its last use of a borrow.
    let task: Box<dyn FnOnce() + Send + 'static> = unsafe { std::mem::transmute(task) };
    pool.spawn(task);
    let running = Running { outcome, monitor };

    let start = Instant::now();
    let mut next_report = FIRST_REPORT;
    loop {
        match running.outcome.recv_timeout(POLL) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(lost) => return Err(Error::Internal(lost.to_string())),
        }
        let (elapsed, done) = (start.elapsed(), monitor.fraction_done());
        if interrupt::is_pending() {
            cancellation::set(true);
        } else if let Some(label) = label.filter(|_| elapsed >= next_report && done > 0.0) {
            let line = CString::new(progress_line(label, done, elapsed)).unwrap_or_default();
            // SAFETY: the caller's promise; the text is an argument, never the format.
            unsafe { raw::mexPrintf(c"%s\n".as_ptr(), line.as_ptr()) };
            next_report = elapsed + (elapsed / 2).clamp(FIRST_REPORT, LONGEST_SILENCE);
        }
    }
}

fn progress_line(label: &str, done: f64, elapsed: Duration) -> String {
    let left = match elapsed.as_secs_f64() * (1.0 - done) / done {
        seconds if seconds < 100.0 => format!("{} s", seconds.ceil()),
        seconds if seconds < 6000.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    };
    format!("{label}: {}% done, {left} left", (100.0 * done).floor())
}
