//! Environment variables, read at each call so that `setenv` takes effect at once.

use crate::{Error, Result};

/// The parsed value of a variable, or `None` if it is unset or blank.
pub fn read<T>(
    name: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        text => parse(text).map(Some).ok_or_else(|| {
            let message = format!("{name} is '{text}'; unset it, or set it to {expected}");
            Error::rejected("badEnvironment", message)
        }),
    }
}

/// A variable that counts `units`.
pub fn read_count(name: &str, units: &str) -> Result<Option<usize>> {
    let expected = format!("a whole number of {units} from 1");
    read(name, &expected, |text| text.parse().ok().filter(|&n| n > 0))
}
