function tests = testHugeVolume()
%TESTHUGEVOLUME A volume of more than 2^31 voxels is right in its last slices.
%   These cases need 32 GB of memory, so they run only if LUMEX_HUGE_TESTS is 1.
    tests = localfunctions;
end

function [g, panel, huge, top] = hugeScan(tilt)
% top is the last eight slices of huge.
    if ~strcmp(getenv('LUMEX_HUGE_TESTS'), '1')
        skip('LUMEX_HUGE_TESTS is not 1');
    end
    g = lumex.ct.geometry(4000, 5000, 7:45:359, 'InPlane', tilt);
    panel = lumex.ct.grid([701 523], 3.1);
    huge = lumex.ct.grid([1264 1356 1356], 1);
    top = lumex.ct.grid([1264 1356 8], 1, huge.origin + [0 0 1348]);
end

function testBackProjections(device)
    for tilt = [0 2]
        [g, panel, huge, top] = hugeScan(tilt);
        [u, v, view] = ndgrid(1:701, 1:523, 1:8);
        proj = imageOn(panel, single(2 + sin(u / 9 + view) .* cos(v / 13)));
        calls = {@(grid, on) lumex.ct.fdk(proj, g, grid, on{:})
                 @(grid, on) lumex.ct.backproject(proj, g, grid, on{:})
                 @(grid, on) lumex.ct.backproject(proj, g, grid, 'Method', 'voxel', on{:})};
        for call = calls'
            vol = call{1}(huge, {'Device', device, 'Progress', false});
            last = vol.data(:, :, end);
            clear vol
            expected = call{1}(top, {'Device', 'cpu', 'Precision', 'double'});
            % Rays are rounded to 2e-4 voxel, and the face cuts some of them short.
            assertNearPeak(last, expected.data(:, :, end), 5e-3, func2str(call{1}));
        end
    end
end

function testProjection(device)
    for tilt = [0 2]
        [g, panel, huge, top] = hugeScan(tilt);
        [x, y] = ndgrid(1:1264, 1:1356);
        last = uint8(100 + 90 * sin(x / 17) .* cos(y / 23));
        [huge.data, top.data] = deal(zeros(huge.size, 'uint8'), zeros(top.size, 'uint8'));
        huge.data(:, :, end) = last;
        top.data(:, :, end) = last;
        proj = lumex.ct.project(huge, g, panel, 'Device', device, 'Progress', false);
        expected = lumex.ct.project(top, g, panel, 'Device', 'cpu', 'Precision', 'double');
        assertNearPeak(proj.data, expected.data, 5e-3, 'project');
    end
end
