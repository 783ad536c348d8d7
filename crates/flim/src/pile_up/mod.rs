//! Pile-up correction.
