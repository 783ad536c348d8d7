function vol = backproject(varargin)
%BACKPROJECT The exact adjoint of lumex.ct.project, or a voxel-driven back-projection.
%   VOL = lumex.ct.backproject(PROJ, G, GRID) spreads projections back along their rays, and
%   returns an image on GRID. PROJ is an image whose data is u x v x views, with as many views as
%   the geometry G. GRID comes from lumex.ct.grid, or is a volume. Nothing is filtered: to
%   reconstruct, use lumex.ct.fdk or lumex.ct.reconstruct.
%
%   VOL = lumex.ct.backproject(..., NAME, VALUE) sets options.
%
%   With A the matrix of lumex.ct.project, whose elements are in mm, the two methods are
%
%     'adjoint'   VOL.data(:) = A' * PROJ.data(:)
%     'voxel'     VOL(x, y, z) = sum over views of PROJ(u, v, view)
%
%   The adjoint has the projector's own weights, so <A x, y> = <x, A' y> within 1e-5 in single and
%   1e-12 in double, as CGLS and other gradient methods need. Pixels much larger than the voxels
%   leave some voxels between the rays.
%
%   In 'voxel', (u, v) is where the voxel's centre projects, and the sample is bilinear, with
%   zeros beyond the panel. Voxels behind the source gain nothing. It is faster and leaves no
%   gaps, but is not the transpose of A, even in scale.
%
%   A NaN or Inf spreads to the voxels on or near its ray.
%
%   Options:
%     'Method'     'adjoint' (default) or 'voxel'
%     'Exact'      accepted, but changes nothing: the weights always have full precision
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double data, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-11 of the largest value in double, and in single within
%   1e-4 in RMS. Single rounds positions, so on pure noise a volume whose shadow is thousands of
%   pixels wide may err by more. The adjoint is fastest if G has no 'OutOfPlane' or 'InPlane'
%   angle. On the CPU it needs memory for one more copy of the volume.
%
%   Example:
%     x = lumex.ct.grid([24 16 20], 2);
%     x.data = rand(x.size);
%     g = lumex.ct.geometry(300, 450, 0:20:340);
%     Ax = lumex.ct.project(x, g, lumex.ct.grid([40 30], 2));
%     AtAx = lumex.ct.backproject(Ax, g, x);
%     disp(sum(Ax.data(:).^2) / sum(x.data(:) .* AtAx.data(:)))   % 1
%
%   See also lumex.ct.project, lumex.ct.fdk, lumex.ct.reconstruct, lumex.ct.grid.

vol = lumex.internal.call('ct', 'lumex.ct.backproject', varargin, {'proj', 'g', 'grid'}, ...
                          {'Method', 'Exact', 'Device', 'Precision', 'Progress'});
end
