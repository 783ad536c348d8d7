//! The commands of `ctMex`: each reads its arguments and hands one library call to a job.

#[allow(dead_code)]
mod arguments;

mod doubts;
mod fdk;
mod files;

mod centre;

mod counts;

mod field_of_view;

mod layout;

mod solve;

mod projectors;

mod phantoms;

mod texture;
mod warp;

lumex_mex::gateway!("ct", {
    "geometry" => layout::geometry,
    "grid" => layout::grid,

    // Files
    "readGeometry" => files::read_geometry,
    "writeGeometry" => files::write_geometry,
    "readImage" => files::read_image,
    "writeImage" => files::write_image,

    // Projectors
    "project" => projectors::project,
    "backproject" => projectors::backproject,

    // FDK
    "fdk" => fdk::fdk,

    // Solvers
    "reconstruct" => solve::reconstruct,

    // Textures and warps
    "Texture" => texture::create,
    "sample" => texture::sample,
    "delete" => texture::delete,
    "warp" => warp::forward,
    "warpAdjoint" => warp::adjoint,

    // Preparation and phantoms
    "lineIntegrals" => counts::line_integrals,
    "findCentre" => centre::find_centre,
    "fieldOfView" => field_of_view::field_of_view,
    "phantom" => phantoms::phantom,
    "projectPhantom" => phantoms::project_phantom,
});
