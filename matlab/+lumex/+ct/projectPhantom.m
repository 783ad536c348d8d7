function proj = projectPhantom(varargin)
%PROJECTPHANTOM The exact projections of a table of ellipsoids.
%   PROJ = lumex.ct.projectPhantom(ELLIPSOIDS, G, PANEL) is an image, u by v by views, for a
%   cone, fan or parallel beam. ELLIPSOIDS has up to 10,000 rows [density, centre x y z,
%   semi-axes a b c, angles about x y z], in mm and degrees, as lumex.ct.ellipsoids describes.
%
%   PROJ = lumex.ct.projectPhantom(..., NAME, VALUE) sets options.
%
%   No voxels are involved. For the ray through a pixel's centre,
%
%     PROJ.data(u, v, view) = the sum over the ellipsoids of density * (the chord, in mm)
%
%   As in lumex.ct.project, a ray starts at the source and does not stop at the panel.
%
%   Options:
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' (default) or 'double'. Chords are computed in double either way
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 2e-7 (single) or 1e-11 (double) of the peak; for a ray that
%   just touches an ellipsoid, within 1e-6.
%
%   Example:
%     g = lumex.ct.geometry(600, 1000, 0:6:354);
%     ball = [0.02, 0 0 0, 50 50 50, 0 0 0];
%     proj = lumex.ct.projectPhantom(ball, g, lumex.ct.grid([65 55], 4));
%     disp(proj.data(33, 28, 1))   % 2
%
%   See also lumex.ct.ellipsoids, lumex.ct.phantom, lumex.ct.project.

proj = lumex.internal.call('ct', 'lumex.ct.projectPhantom', varargin, ...
    {'ellipsoids', 'g', 'panel'}, {'Device', 'Precision', 'Progress'});
end
