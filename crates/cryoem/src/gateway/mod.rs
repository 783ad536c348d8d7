//! The commands of `cryoemMex`: each reads its arguments and hands one library call to a job.

mod extract;
mod files;
mod filters;
mod gisspa;
mod job;
mod merge;
mod model;
mod optics;
mod orientations;
mod particles;
mod peaks;
mod project;
mod refine;
mod search;
mod searched;
mod simulate;
mod weighting;

lumex_mex::gateway!("cryoem", {
    "readMrc" => files::read_mrc,
    "writeMrc" => files::write_mrc,
    "readStar" => files::read_star,
    "writeStar" => files::write_star,

    "ctf" => filters::ctf,
    "phaseFlip" => filters::phase_flip,
    "radialPower" => filters::radial_power,
    "whiten" => filters::whiten,
    "resample" => filters::resample,

    "orientations" => orientations::orientations,
    "angularDistance" => orientations::angular_distance,

    "project" => project::project,

    "search" => search::search,
    "prepare" => search::prepare,

    "mergeShards" => merge::merge_shards,
    "hasFlatScores" => merge::is_flat,
    "peaks" => peaks::peaks,
    "threshold" => peaks::threshold,
    "mergeDuplicates" => peaks::merge_duplicates,

    "refine" => refine::refine,

    "extract" => extract::extract,
    "simulate" => simulate::simulate,

    "readGisspaConfig" => gisspa::read_config,
    "readGisspaList" => gisspa::read_list,

    "digest" => job::digest,
    "saveCheckpoint" => job::save,
    "loadCheckpoint" => job::load,
    "writeText" => job::write_text,
    "locate" => job::locate,
    "listFolder" => job::list,
    "makeFolder" => job::make_folder,
    "requireWritable" => job::require_writable,
    "removeFile" => job::remove,
    "threads" => job::thread_count,
});
