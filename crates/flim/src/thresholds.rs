//! Thresholds from the heights of the peaks in a waveform.
