function tests = testFieldOfView()
%TESTFIELDOFVIEW The voxels that a scan sees.
    tests = localfunctions;
end

function points = centres(grid)
    [i, j, k] = ndgrid(1:grid.size(1), 1:grid.size(2), 1:grid.size(3));
    points = (grid.origin + ([i(:), j(:), k(:)] - 1) .* grid.spacing)';
end

function seen = inEveryView(g, panel, grid)
    points = [centres(grid); ones(1, prod(grid.size))];
    seen = true(1, size(points, 2));
    for view = 1:numel(g.angles)
        abw = g.matrices(:, :, view) * points;
        pixel = (abw(1:2, :) ./ abw(3, :) - panel.origin') ./ panel.spacing';
        seen = seen & all(pixel >= 0 & pixel <= panel.size' - 1, 1) & ...
            (g.sdd(view) == 0 | abw(3, :) < 0);
    end
    seen = reshape(seen, grid.size);
end

function assertDisc(mask, grid, radius)
    points = centres(grid);
    distance = hypot(points(1, :), points(3, :));
    assert(all(mask.data(distance < 0.999 * radius)) && ~any(mask.data(distance > 1.001 * radius)));
end

function testRandomScans(device)
    marked = 0;
    for trial = 1:24
        views = randi(9);
        g = lumex.ct.geometry(40 + 100 * rand(), 200 * (mod(trial, 3) > 0), ...
            170 * rand(views, 1), 'ProjectionOffset', 4 * randn(views, 2), ...
            'SourceOffset', 3 * randn(1, 2), 'OutOfPlane', 9 * randn(), 'InPlane', 9 * randn());
        panel = lumex.ct.grid(20 + randi(20, 1, 2), 1 + 2 * rand(1, 2));
        grid = lumex.ct.grid(randi(30, 1, 3), 1 + 4 * rand(1, 3));
        mask = lumex.ct.fieldOfView(g, panel, grid, 'Device', device);
        assertEqual(mask.data, inEveryView(g, panel, grid));
        assertEqual([mask.spacing, mask.origin], [grid.spacing, grid.origin]);
        marked = marked + nnz(mask.data);
    end
    assert(marked > 1000);
end

function testNothingBehindTheSource(device)
    [g, panel] = deal(lumex.ct.geometry(10.5, 20, 90), lumex.ct.grid([9 7], 3.1));
    grid = lumex.ct.grid([61 5 7], 1);
    mask = lumex.ct.fieldOfView(g, panel, grid, 'Device', device);
    assertEqual(mask.data, inEveryView(g, panel, grid));
    assertEqual(mask.data(:, 3, 4)', -30:30 < 10.5);
end

function testFanAndHalfFanCircles(device)
    [panel, grid] = deal(lumex.ct.grid([101 1], 2), lumex.ct.grid([121 1 111], [2 1 2.2]));
    for shift = [0 70 -70]
        for turn = [0 180]
            g = lumex.ct.geometry(600, 1000, 0:359, 'ProjectionOffset', [shift 0], 'InPlane', turn);
            mask = lumex.ct.fieldOfView(g, panel, grid, 'Device', device);
            assertDisc(mask, grid, 600 * sin(atan((100 + abs(shift)) / 1000)));
        end
    end
    g = lumex.ct.geometry(0, 0, 0:179);
    assertDisc(lumex.ct.fieldOfView(g, panel, grid, 'Device', device), grid, 100);
end

function testAShortScanGainsNothingFromADisplacedPanel(device)
    g = lumex.ct.geometry(600, 1000, 0:5:210, 'ProjectionOffset', [60 0]);
    [panel, grid] = deal(lumex.ct.grid([40 56], 4.5), lumex.ct.grid([32 32 32], 5));
    mask = lumex.ct.fieldOfView(g, panel, grid, 'Device', device);
    assertEqual(mask.data, inEveryView(g, panel, grid));
end

function testFdkIsRightWithinTheHalfFanMask(device)
    g = lumex.ct.geometry(600, 1000, 0:2:358, 'ProjectionOffset', [-60 0]);
    [panel, grid] = deal(lumex.ct.grid([160 20], [1.1 4]), lumex.ct.grid([49 15 49], 4));
    e = [1, 0 0 0, 84 1e5 84, 0 0 0];
    vol = lumex.ct.fdk(lumex.ct.projectPhantom(e, g, panel), g, grid, 'Device', device);
    mask = lumex.ct.fieldOfView(g, panel, grid, 'Device', device);
    inner = lumex.ct.phantom([1, 0 0 0, 78 1e5 78, 0 0 0], grid);
    assertEqual(mask.data(:, 8, :) | ~inner.data(:, 8, :), true(49, 1, 49));
    assert(max(abs(vol.data(mask.data & inner.data) - 1)) < 0.02);
    assert(max(abs(vol.data(~mask.data & inner.data) - 1)) > 0.5);
end

function testVoxelsOnTheOutermostPixels(device)
    mask = lumex.ct.fieldOfView(lumex.ct.geometry(0, 0, [0 90]), lumex.ct.grid([7 5], 0.1), ...
        lumex.ct.grid([9 9 9], 0.1), 'Device', device);
    expected = false(9, 9, 9);
    expected(2:8, 3:7, 2:8) = true;
    assertEqual(mask.data, expected);
end

function testSplitMemory(device)
    inputs = {lumex.ct.geometry(600, 1000, 0:30:330), lumex.ct.grid([99 99], 4), ...
              lumex.ct.grid([5 401 399], [50 1 1]), 'Device', device};
    whole = lumex.ct.fieldOfView(inputs{:});
    setenv('LUMEX_GPU_MEMORY', '1');
    assertEqual(lumex.ct.fieldOfView(inputs{:}), whole);
end

function testBadInput()
    prefix = 'lumex:ct:fieldOfView:';
    [g, panel] = deal(lumex.ct.geometry(5, 9, 0), lumex.ct.grid([3 4], 1));
    assertError(@() lumex.ct.fieldOfView(g, panel, panel), [prefix 'badSize'], 'grid');
    assertError(@() lumex.ct.fieldOfView(panel, g, panel), [prefix 'badClass'], 'geometry');
    assertError(@() lumex.ct.fieldOfView(g, panel), [prefix 'missingArgument'], 'grid');
end
