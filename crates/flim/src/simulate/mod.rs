//! Seeded simulators of decays and waveforms.
