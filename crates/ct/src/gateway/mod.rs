//! The commands of `ctMex`: each reads its arguments and hands one library call to a job.

mod arguments;
mod centre;
mod counts;
mod doubts;
mod fdk;
mod field_of_view;
mod files;
mod layout;
mod phantoms;
mod projectors;
mod solve;
mod texture;
mod warp;

lumex_mex::gateway!("ct", {
    "geometry" => layout::geometry,
    "grid" => layout::grid,

    "readGeometry" => files::read_geometry,
    "writeGeometry" => files::write_geometry,
    "readImage" => files::read_image,
    "writeImage" => files::write_image,

    "project" => projectors::project,
    "backproject" => projectors::backproject,
    "fdk" => fdk::fdk,
    "reconstruct" => solve::reconstruct,

    "Texture" => texture::create,
    "sample" => texture::sample,
    "delete" => texture::delete,
    "warp" => warp::forward,
    "warpAdjoint" => warp::adjoint,

    "lineIntegrals" => counts::line_integrals,
    "findCentre" => centre::find_centre,
    "fieldOfView" => field_of_view::field_of_view,
    "phantom" => phantoms::phantom,
    "projectPhantom" => phantoms::project_phantom,
});
