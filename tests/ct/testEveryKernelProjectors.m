function tests = testEveryKernelProjectors()
% Launches the projectors' kernels on data small enough for racecheck, and compares with the CPU.
    tests = localfunctions();
end

function agree(g, panel, grid)
    for gpu = requireGpus()
        for precision = {'single', 'double'}
            vol = imageOn(grid, rand(grid.size, precision{1}));
            proj = imageOn(panel, rand([panel.size, numel(g.angles)], precision{1}));
            expected = projectorResults(vol, proj, g, 'Device', 'cpu');
            assertProjectorsAgree(projectorResults(vol, proj, g, 'Exact', true, 'Device', gpu), ...
                expected, precision{1});
            rough = lumex.ct.backproject(proj, g, grid, 'Method', 'voxel', 'Device', gpu);
            assertClose(rough.data, expected.voxel, 2 * numel(g.angles) / 256, precision{1});
        end
    end
end

function g = orbit(sdd, varargin)
    g = lumex.ct.geometry(200, sdd, [17 45 100], varargin{:});
end

function testUprightViews()
    for sdd = [310 0]
        agree(orbit(sdd), lumex.ct.grid([19 35], [2 1]), lumex.ct.grid([11 13 9], 2));
    end
end

function testTiltedViews()
    for sdd = [310 0]
        agree(orbit(sdd, 'InPlane', 3, 'OutOfPlane', [4 -4 80]), lumex.ct.grid([19 17], 2), ...
            lumex.ct.grid([11 13 9], 2));
    end
end

function testUprightViewsOfOtherProportions()
    agree(orbit(310), lumex.ct.grid([33 1], 1), lumex.ct.grid([11 1 9], 2));
    agree(orbit(310), lumex.ct.grid([5 9], 12), lumex.ct.grid([17 40 15], 1.5));
    agree(orbit(310), lumex.ct.grid([40 40], 0.3), lumex.ct.grid([4 5 3], 2));
    agree(lumex.ct.geometry(21.3, 40, [17 100]), lumex.ct.grid([9 21], 7), ...
        lumex.ct.grid([7 25 9], 2));
end

function testSlabsAndBatches()
    setenv('LUMEX_GPU_MEMORY', '1');
    for tilt = [0 3]
        g = lumex.ct.geometry(200, 310, [17 100], 'InPlane', tilt);
        agree(g, lumex.ct.grid([9 8], 9), lumex.ct.grid([40 33 131], [1 1 0.5]));
        g = lumex.ct.geometry(200, 310, 0:20:359, 'InPlane', tilt);
        agree(g, lumex.ct.grid([110 100], 2), lumex.ct.grid([5 9 4], 2));
    end
end

function testIntegerInput()
    [g, panel, grid] = deal(orbit(310), lumex.ct.grid([19 17], 2), lumex.ct.grid([11 13 9], 2));
    vol = imageOn(grid, int16(randi(999, grid.size) - 500));
    proj = imageOn(panel, uint16(randi(999, [19 17 3])));
    for gpu = requireGpus()
        assertProjectorsAgree(projectorResults(vol, proj, g, 'Device', gpu), ...
            projectorResults(vol, proj, g, 'Device', 'cpu'), 'integers');
    end
end
