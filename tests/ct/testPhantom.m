function tests = testPhantom()
%TESTPHANTOM Tables of ellipsoids, and their drawing on a grid.
    tests = localfunctions;
end

function data = byDefinition(e, grid, samples)
    fine = grid.size .* samples;
    [i, j, k] = ndgrid(1:fine(1), 1:fine(2), 1:fine(3));
    points = (grid.origin + (([i(:), j(:), k(:)] - 0.5) ./ samples - 0.5) .* grid.spacing)';
    data = zeros(1, numel(i));
    for row = e'
        data = data + row(1) * (sum((toUnitBall(row') * (points - row(2:4))).^2, 1) <= 1);
    end
    data = reshape(data, reshape([samples; grid.size], 1, 6));
    data = reshape(sum(sum(sum(data, 1), 3), 5), grid.size) / prod(samples);
end

function testRtksPhantom(device)
    expected = lumex.ct.readImage(dataFile('ct/rtk/phantom.mha'));
    vol = lumex.ct.phantom(lumex.ct.ellipsoids('SheppLogan', 64), expected, 'Device', device);
    assertEqual(class(vol.data), 'single');
    assertClose(vol.data, expected.data, 3e-7);
    assertEqual([vol.spacing, vol.origin], [4 4 4 -62 -62 -62]);
end

function testTheModifiedPhantomHasTheSameShapes(device)
    [e, plain] = deal(lumex.ct.ellipsoids('modified', 30), lumex.ct.ellipsoids('shepplogan', 30));
    assertEqual(e(:, 2:end), plain(:, 2:end));
    vol = lumex.ct.phantom(e, lumex.ct.grid([61 61 61], 1), 'Device', device);
    assertClose([min(vol.data(:)), vol.data(31, 40, 20), max(vol.data(:))], [0 0.2 1], 1e-7);
end

function testRandomTablesOnRandomGrids(device)
    for trial = 1:30
        grid = lumex.ct.grid(randi(13, 1, 3), 0.5 + 2 * rand(1, 3), -10 * rand(1, 3));
        [e, samples] = deal(randomEllipsoids(randi(6), 15), randi(1 + mod(trial, 5), 1, 3));
        expected = byDefinition(e, grid, samples);
        inputs = {e, grid, 'Oversample', samples, 'Device', device};
        vol = lumex.ct.phantom(inputs{:}, 'Precision', 'double');
        assertClose(vol.data, expected, 1e-13, mat2str(samples));
        vol = lumex.ct.phantom(inputs{:});
        assertClose(vol.data, expected, 1e-6, mat2str(samples));
    end
end

function testPointsOfTheSurfaceAreInside(device)
    [x, y, z] = ndgrid(-14:14);
    vol = lumex.ct.phantom([1, 0 0 0, 1.3 1.3 1.3, 10 20 30], lumex.ct.grid([29 29 29], 0.1), ...
        'Device', device);
    assertEqual(vol.data, single(x.^2 + y.^2 + z.^2 <= 169));
end

function testOversamplingKeepsTheMass(device)
    e = [3, 0.3 -0.2 0.1, 2.5 0.4 1.1, 20 50 -70];
    vol = lumex.ct.phantom(e, lumex.ct.grid([7 5 9], [1 1.5 0.8]), 'Oversample', 16, ...
        'Device', device);
    assertClose(sum(vol.data(:)) * prod(vol.spacing) / (4 * pi * prod(e(5:7))), 1, 2e-3);
end

function testNoEllipsoidsAndExtremeOnes(device)
    grid = lumex.ct.grid([5 3 4], 1);
    vol = lumex.ct.phantom(zeros(0, 10), grid, 'Device', device);
    assertEqual(vol.data, zeros(5, 3, 4, 'single'));
    e = [2, 0 0 0, 1e9 1e9 1e9, 1 2 3; 5, 1e9 0 0, 1 1 1, 0 0 0; 7, -1e9 0 0, 1 1 1, 0 0 0
         9, 0.1 0.1 0.1, 1e-9 1e-9 1e-9, 4 5 6];
    vol = lumex.ct.phantom(e, grid, 'Oversample', 2, 'Device', device);
    assertEqual(vol.data, 2 * ones(5, 3, 4, 'single'));
end

function testSplitMemory(device)
    inputs = {randomEllipsoids(5, 60), lumex.ct.grid([83 71 67], 1), 'Device', device};
    whole = lumex.ct.phantom(inputs{:});
    setenv('LUMEX_GPU_MEMORY', '1');
    assertEqual(lumex.ct.phantom(inputs{:}), whole);
end

function testBadInput()
    [prefix, grid] = deal('lumex:ct:phantom:', lumex.ct.grid([3 3 3], 1));
    e = lumex.ct.ellipsoids('modified', 1);
    assertError(@() lumex.ct.phantom(e(:, 1:9), grid), [prefix 'badSize'], 'ellipsoids', '10x9');
    assertError(@() lumex.ct.phantom('modified', grid), [prefix 'badClass'], 'ellipsoids');
    assertError(@() lumex.ct.phantom(ones(10001, 10), grid), [prefix 'tooLarge'], '10000');
    assertError(@() lumex.ct.phantom(e, lumex.ct.grid([3 3], 1)), [prefix 'badSize'], 'grid');
    assertRefusals(@(varargin) lumex.ct.phantom(e, grid, varargin{:}), prefix, {
        'Oversample', 0, 'badValue'; 'Oversample', 17, 'badValue'; 'Oversample', 1.5, 'badValue'
        'Oversample', [2 2], 'badSize'; 'Oversample', 'all', 'badClass'});
    e(3, 6) = 0;
    assertError(@() lumex.ct.phantom(e, grid), [prefix 'badValue'], '(3, 6)', 'semi-axis');
    e(2, 9) = NaN;
    assertError(@() lumex.ct.phantom(e, grid), [prefix 'badValue'], '(2, 9)', 'NaN');
end

function testBadNamesAndRadii()
    prefix = 'lumex:ct:ellipsoids:';
    assertError(@() lumex.ct.ellipsoids('forbild', 1), [prefix 'badValue'], 'shepplogan');
    assertError(@() lumex.ct.ellipsoids('modified'), [prefix 'missingArgument'], 'radius');
    assertError(@() lumex.ct.ellipsoids('modified', 0), [prefix 'badValue'], 'radius');
    assertError(@() lumex.ct.ellipsoids('modified', [1 2]), [prefix 'badSize'], 'radius');
end
