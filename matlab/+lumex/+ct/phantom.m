function vol = phantom(varargin)
%PHANTOM Draw a table of ellipsoids on a grid.
%   VOL = lumex.ct.phantom(ELLIPSOIDS, GRID) is an image on GRID. ELLIPSOIDS has up to 10,000
%   rows [density, centre x y z, semi-axes a b c, angles about x y z], in mm and degrees, as
%   lumex.ct.ellipsoids describes.
%
%   VOL = lumex.ct.phantom(..., NAME, VALUE) sets options.
%
%   With R = Rz Ry Rx an ellipsoid's rotation, the value at a voxel's centre p is
%
%     the sum of density over the ellipsoids with norm(R' * (p - centre) ./ [a; b; c]) <= 1
%
%   Options:
%     'Oversample'  N, or [NX NY NZ], from 1 (default) to 16. A voxel is cut into so many equal
%                   parts along each axis, and gets the mean of the values at their centres.
%                   [N 1 N] suits the one slice of a fan-beam scan
%     'Device'      'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'   'single' (default) or 'double'
%     'Progress'    false silences the progress report of a long call
%
%   The CPU and the GPU agree within 2e-7 (single) or 1e-14 (double) of the largest density.
%
%   Example:
%     e = lumex.ct.ellipsoids('shepplogan', 64);
%     vol = lumex.ct.phantom(e, lumex.ct.grid([32 32 32], 4), 'Oversample', 4);
%     disp(vol.data(16, 20, 14))   % 1.02
%
%   See also lumex.ct.ellipsoids, lumex.ct.projectPhantom, lumex.ct.grid.

vol = lumex.internal.call('ct', 'lumex.ct.phantom', varargin, {'ellipsoids', 'grid'}, ...
    {'Oversample', 'Device', 'Precision', 'Progress'});
end
