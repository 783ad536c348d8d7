function results = projectorResults(vol, proj, g, varargin)
%PROJECTORRESULTS The data of project, and of backproject by both methods, with these options.

    images = [lumex.ct.project(vol, g, proj, varargin{:}), ...
              lumex.ct.backproject(proj, g, vol, varargin{:}), ...
              lumex.ct.backproject(proj, g, vol, 'Method', 'voxel', varargin{:})];
    results = cell2struct({images.data}, {'project', 'adjoint', 'voxel'}, 2);
end
