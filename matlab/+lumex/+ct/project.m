function proj = project(varargin)
%PROJECT Line integrals through a volume, by Joseph's method.
%   PROJ = lumex.ct.project(VOL, G, PANEL) returns an image whose data is u x v x views. VOL is an
%   image (data, spacing and origin), G a geometry, and PANEL comes from lumex.ct.grid or is other
%   projections. With VOL in 1/mm, PROJ has no unit.
%
%   PROJ = lumex.ct.project(..., NAME, VALUE) sets options.
%
%   One ray goes through the centre of each pixel. It steps from slice to slice along the axis on
%   which it passes the most voxels, and in each slice takes a bilinear sample:
%
%     PROJ(u, v, view) = sum over slices of sample * (mm of the ray within that slice)
%
%   As in RTK, the volume ends at the centres of its outer voxels: 32 voxels of 4 mm are 124 mm
%   long. An axis of one voxel has that voxel's thickness, so a fan beam is a panel of one row and
%   a volume of NX x 1 x NZ. A ray starts at the source and does not stop at the panel, which may
%   be a virtual one through the isocentre. Pixels much larger than the voxels miss some of them.
%   A NaN or Inf spreads to the rays that pass through or near it.
%
%   Options:
%     'Exact'      accepted, but changes nothing: the weights always have full precision
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double data, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-11 of the largest value in double, and in single within
%   1e-4 in RMS; a ray that grazes a face of the volume may differ by more. Views with no
%   'OutOfPlane' or 'InPlane' angle are the fastest. The CPU needs memory for one more copy of the
%   volume.
%
%   Example:
%     vol = lumex.ct.grid([32 32 32], 4);
%     vol.data = ones(vol.size, 'single');
%     g = lumex.ct.geometry(1000, 1500, 0:30:330);
%     proj = lumex.ct.project(vol, g, lumex.ct.grid([65 49], 4));
%     disp(proj.data(33, 25, 1))   % 124
%
%   See also lumex.ct.backproject, lumex.ct.geometry, lumex.ct.grid, lumex.ct.projectPhantom.

proj = lumex.internal.call('ct', 'lumex.ct.project', varargin, {'vol', 'g', 'panel'}, ...
                           {'Exact', 'Device', 'Precision', 'Progress'});
end
