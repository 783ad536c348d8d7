function mask = fieldOfView(varargin)
%FIELDOFVIEW The voxels that a scan sees well enough for FDK.
%   MASK = lumex.ct.fieldOfView(G, PANEL, GRID) is an image on GRID whose data is logical. Outside
%   it, the values of lumex.ct.fdk mean nothing.
%
%   MASK = lumex.ct.fieldOfView(..., NAME, VALUE) sets options.
%
%   With (u, v) where a voxel's centre projects, and the panel's first and last pixel centres,
%
%     MASK.data = uFirst <= u <= uLast and vFirst <= v <= vLast, in every view
%
%   A panel of one row reaches half a pixel to either side. If lumex.ct.fdk takes the panel as
%   displaced (half-fan), which needs a full circle, its short side sets no limit: the opposite
%   views make up for it, and the mask is the wider circle of the long side.
%
%   Options:
%     'Device'    'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Progress'  false silences the progress report of a long call
%
%   The CPU and the GPU agree exactly, but for a voxel within rounding of the boundary.
%
%   Example:
%     g = lumex.ct.geometry(600, 1000, 0:2:358, 'ProjectionOffset', [60 0]);
%     vol = lumex.ct.phantom(lumex.ct.ellipsoids('modified', 120), lumex.ct.grid([64 48 64], 4));
%     mask = lumex.ct.fieldOfView(g, lumex.ct.grid([40 56], 4.5), vol);
%     vol.data(~mask.data) = 0;
%
%   See also lumex.ct.fdk, lumex.ct.showGeometry.

mask = lumex.internal.call('ct', 'lumex.ct.fieldOfView', varargin, {'g', 'panel', 'grid'}, ...
    {'Device', 'Progress'});
end
