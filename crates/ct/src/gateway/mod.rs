//! The commands of `ctMex`: each reads its arguments and hands one library call to a job.

#[allow(dead_code)]
mod arguments;

mod layout;

mod phantoms;

lumex_mex::gateway!("ct", {
    "geometry" => layout::geometry,
    "grid" => layout::grid,

    // Files

    // Projectors

    // FDK

    // Solvers

    // Textures and warps

    // Preparation and phantoms
    "phantom" => phantoms::phantom,
    "projectPhantom" => phantoms::project_phantom,
});
