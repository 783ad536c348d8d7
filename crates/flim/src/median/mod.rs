//! The median filter of phasor images.
