//! Objects that outlive a call. The host holds a number, never an address, so a stale, foreign or
//! made-up handle is an error and nothing worse.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use lumex_base::threads::lock;
use lumex_base::{Class, Error, Result};

use crate::{Argument, Value};

/// The live objects of one kind; meant to be a `static`.
pub struct Handles<T> {
    live: Mutex<BTreeMap<u64, Arc<T>>>,
}

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Handles<T> {
    pub const fn new() -> Self {
        Self {
            live: Mutex::new(BTreeMap::new()),
        }
    }

    pub fn insert(&self, object: T) -> Value {
        // Random, so that a handle from another table, MEX file or process matches nothing.
        let id = RandomState::new().hash_one(());
        lock(&self.live).insert(id, Arc::new(object));
        Value::handle(id)
    }

    pub fn get(&self, handle: &Argument) -> Result<Arc<T>> {
        lock(&self.live)
            .get(&id_of(handle)?)
            .cloned()
            .ok_or_else(|| {
                let message = format!("{} has been deleted, or was made elsewhere", handle.name);
                Error::rejected("staleHandle", message)
            })
    }

    /// Does nothing the second time, since Octave deletes an object again after `delete`.
    pub fn remove(&self, handle: &Argument) -> Result<()> {
        lock(&self.live).remove(&id_of(handle)?);
        Ok(())
    }
}

fn id_of(handle: &Argument) -> Result<u64> {
    match handle.array() {
        Ok(array) if array.class() == Class::Uint64 && array.elements.len() == 1 => {
            Ok(array.elements.values()[0])
        }
        _ => Err(Error::bad_class(handle.mismatch("a handle"))),
    }
}
