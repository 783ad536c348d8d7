//! Decays and statistics of labelled regions.
