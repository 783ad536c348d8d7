function assertProjectors(device, scans)
%ASSERTPROJECTORS Fail unless project and both back-projections follow their definitions.
%   scans has rows of a label, a geometry, a panel and a grid. Each is tried upright and tilted, as
%   a cone and as a parallel beam, in single and in double. The error lists every failure.

    failures = {};
    for k = 1:size(scans, 1)
        [label, g, panel, grid] = scans{k, :};
        tilted = {'OutOfPlane', g.outOfPlane + 4.3, 'InPlane', g.inPlane - 2.9};
        variants = {'cone', {}; 'parallel', {'Sdd', 0}
                    'tilted cone', tilted; 'tilted parallel', [tilted, {'Sdd', 0}]};
        for variant = variants'
            found = failuresOf(device, lumex.ct.geometry(g, variant{2}{:}), panel, grid);
            for failure = found
                failures{end + 1} = [label ', ' variant{1} ', ' failure{1}]; %#ok<AGROW>
            end
        end
    end
    if ~isempty(failures)
        error('lumex:tests:projectors', '%s', strjoin(failures, sprintf('\n      ')));
    end
end

function failures = failuresOf(device, g, panel, grid)
    % Zero-mean noise shows any error in a weight, and single holds these values exactly.
    x = double(randn(grid.size, 'single'));
    y = double(randn([panel.size, numel(g.angles)], 'single'));
    A = josephMatrix(g, panel, grid);
    expected.Ax = reshape(full(A * x(:)), size(y));
    expected.Aty = reshape(full(A' * y(:)), size(x));
    expected.sums = voxelSums(imageOn(panel, y), g, grid);

    failures = {};
    % A GPU traces its rays in the precision of the data.
    singleTolerance = 1e-5 + 1e-4 * ~strcmp(device, 'cpu');
    for row = {'single', singleTolerance, 1e-4; 'double', 1e-11, 1e-11}'
        [precision, tolerance, voxelTolerance] = row{:};
        [vol, proj] = deal(imageOn(grid, cast(x, precision)), imageOn(panel, cast(y, precision)));
        Ax = lumex.ct.project(vol, g, panel, 'Device', device);
        Aty = lumex.ct.backproject(proj, g, grid, 'Device', device);
        sums = lumex.ct.backproject(proj, g, grid, 'Method', 'voxel', 'Exact', true, ...
            'Device', device);
        checks = {@() assertNearPeak(Ax.data, expected.Ax, tolerance, 'project')
                  @() assertNearPeak(Aty.data, expected.Aty, tolerance, 'adjoint')
                  @() assertAdjoint(x, Ax.data, y, Aty.data, 'dot test')
                  @() assertNearPeak(sums.data, expected.sums, voxelTolerance, 'voxel')};
        for check = checks'
            try
                check{1}();
            catch failure
                failures{end + 1} = [precision ' ' failure.message]; %#ok<AGROW>
            end
        end
    end
end
