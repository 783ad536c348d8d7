% Lumex: cone-beam CT, in millimetres and degrees
%
% Scans and files
%   lumex.ct.geometry            - The geometry of a scan, in RTK's convention.
%   lumex.ct.grid                - The voxels of a volume, or the pixels of a panel.
%   lumex.ct.fromAstra           - The geometry and panel of ASTRA's cone_vec vectors.
%   lumex.ct.readGeometry        - Read a scan's geometry from an XML file of RTK.
%   lumex.ct.writeGeometry       - Save a scan's geometry as an XML file for RTK.
%   lumex.ct.readImage           - Read an image from MHA, MHD or TIFF files.
%   lumex.ct.writeImage          - Save an image as an MHA, MHD or TIFF file.
%
% Reconstruction
%   lumex.ct.lineIntegrals       - Correct counts with flat and dark fields, and take the logarithm.
%   lumex.ct.findCentre          - Find where the rotation axis falls on the panel.
%   lumex.ct.fdk                 - Reconstruct a circular scan by filtered back-projection.
%   lumex.ct.reconstruct         - Reconstruct a volume by CGLS, SIRT, OS-SART or total variation.
%   lumex.ct.fieldOfView         - The voxels that a scan sees well enough for FDK.
%
% Parts for your own solver
%   lumex.ct.project             - Line integrals through a volume, by Joseph's method.
%   lumex.ct.backproject         - The exact adjoint of project, or a voxel-driven back-projection.
%   lumex.ct.warp                - Deform a volume by a displacement field.
%   lumex.ct.warpAdjoint         - The exact transpose of lumex.ct.warp.
%   lumex.ct.Texture             - An array kept on its device, to be sampled between its elements.
%
% Phantoms and pictures
%   lumex.ct.ellipsoids          - The table of a head phantom made of ellipsoids.
%   lumex.ct.phantom             - Draw a table of ellipsoids on a grid.
%   lumex.ct.projectPhantom      - The exact projections of a table of ellipsoids.
%   lumex.ct.show                - Draw three planes through a volume, in millimetres.
%   lumex.ct.showGeometry        - Draw the source's path, the panel, the beam and the volume.
%
% An image is a struct with data, spacing and origin. Volumes are x by y by z, with y the rotation
% axis, and projections u by v by views. The manual is docs/ct.md.
