//! Lumex's own thread pool. Rayon's global one could be neither resized nor stopped.

use std::process;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result, environment};

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

struct Workers {
    pool: Arc<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    /// A forked process inherits this struct, but not the threads.
    process: u32,
}

/// Locks a mutex even after a panic: the call that panicked has failed, but the host goes on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One thread a core, capped by `LUMEX_THREADS`.
pub fn count() -> Result<usize> {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
    let cap = environment::read_count("LUMEX_THREADS", "threads")?;
    Ok(cap.map_or(cores, |cap| cap.min(cores)))
}

/// The pool, started or resized as needed.
pub fn pool() -> Result<Arc<ThreadPool>> {
    let count = count()?;
    let mut workers = lock(&WORKERS);
    let is_outdated =
        |workers: &mut Workers| workers.threads.len() != count || workers.process != process::id();
    if let Some(outdated) = workers.take_if(is_outdated) {
        outdated.join();
    }
    let workers = match &mut *workers {
        Some(running) => running,
        empty => empty.insert(Workers::start(count)?),
    };
    Ok(Arc::clone(&workers.pool))
}

/// Ends the pool's threads. Must not be called from one of them.
pub fn stop() {
    if let Some(workers) = lock(&WORKERS).take() {
        workers.join();
    }
}

impl Workers {
    fn start(count: usize) -> Result<Self> {
        let mut threads = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let builder = thread::Builder::new().name("lumex".into());
                threads.push(builder.spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|cause| {
                let message =
                    format!("could not start {count} threads ({cause}); lower LUMEX_THREADS");
                Error::rejected("outOfMemory", message)
            })?;
        let pool = Arc::new(pool);
        Ok(Self {
            pool,
            threads,
            process: process::id(),
        })
    }

    fn join(self) {
        if self.process != process::id() {
            return std::mem::forget(self);
        }
        // A pool that is still shared ends by itself once its last user is done.
        if Arc::into_inner(self.pool).is_some() {
            for thread in self.threads {
                let _ = thread.join();
            }
        }
    }
}

/// Runs `work` on every item, with one thread for each of `workers`, such as its scratch space.
/// Unlike a parallel iterator, this sets up nothing anew when the work is split further.
pub fn share<I: Iterator + Send, W: Send>(
    items: I,
    workers: &mut [W],
    work: impl Fn(&mut W, I::Item) -> Result<()> + Sync,
) -> Result<()> {
    let queue = Mutex::new(items);
    workers
        .par_iter_mut()
        .with_max_len(1)
        .try_for_each(|worker| {
            std::iter::from_fn(|| lock(&queue).next()).try_for_each(|item| work(worker, item))
        })
}
