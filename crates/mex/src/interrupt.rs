//! Ctrl-C. Neither host documents how to see it, so the symbols are looked up at run time, and
//! where they are missing a call just runs to its end.

use std::sync::OnceLock;

#[cfg(all(feature = "octave", unix))]
pub fn is_pending() -> bool {
    use std::sync::atomic::{AtomicI32, Ordering};

    static STATE: OnceLock<Option<&'static AtomicI32>> = OnceLock::new();
    let state = STATE.get_or_init(|| {
        let process = libloading::os::unix::Library::this();
        // SAFETY: the symbol is a C int in liboctave, which stays loaded as long as Octave runs.
        unsafe {
            process
                .get::<*const AtomicI32>(c"octave_interrupt_state")
                .ok()?
                .as_ref()
        }
    });
    state.is_some_and(|state| state.load(Ordering::Relaxed) > 0)
}

#[cfg(not(all(feature = "octave", unix)))]
pub fn is_pending() -> bool {
    type Query = extern "C" fn() -> bool;

    static QUERY: OnceLock<Option<(Query, libloading::Library)>> = OnceLock::new();
    // SAFETY: MATLAB has loaded libut already, and the function has this signature there.
    let query = QUERY.get_or_init(|| unsafe {
        let name = format!("libut{}", std::env::consts::DLL_SUFFIX);
        let library = libloading::Library::new(name).ok()?;
        let query = *library.get::<Query>(c"utIsInterruptPending").ok()?;
        Some((query, library))
    });
    query.as_ref().is_some_and(|(query, _)| query())
}
