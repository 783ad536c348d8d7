//! The commands of `flimMex`: each reads its arguments and hands one library call to a job.

mod arguments;
mod files;
mod histograms;
mod maps;
mod simulation;

lumex_mex::gateway!("flim", {
    "read" => files::read,
    "readIrf" => files::read_irf,
    "writeTiff" => files::write_tiff,
    "pileUp" => histograms::pile_up,
    "regionDecays" => histograms::region_decays,
    "lifetime" => maps::lifetime,
    "fractions" => maps::fractions,
    "cursors" => maps::cursors,
    "fret" => maps::fret,
    "medianFilter" => maps::median_filter,
    "regionStatistics" => maps::region_statistics,
    "simulate" => simulation::simulate,
    "simulateWaveform" => simulation::simulate_waveform,
    "suggestThresholds" => simulation::suggest_thresholds,
});
