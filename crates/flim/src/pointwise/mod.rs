//! Formulas that take one pixel at a time.
