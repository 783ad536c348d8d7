function tests = testCursors()
%TESTCURSORS Masks from circles among the phasors.
    tests = localfunctions;
end

function assertMasks(device, g, s, centres, radii)
    z = complex(double(g), double(s));
    distances = abs(z - reshape(centres * [1; 1i], 1, 1, []));
    assertEqual(lumex.flim.cursors(g, s, centres, radii, 'Device', device), ...
        distances <= reshape(radii, 1, 1, []));
end

function testOverlappingCirclesAndNan(device)
    g = rand(101, 53);
    s = rand(101, 53, 'single');
    g(1:7:end) = NaN;
    centres = [0.3 0.4; 0.4 0.45; 0.9 0.1];
    assertMasks(device, g, s, centres, [0.2 0.1 0.3]);
    assertMasks(device, g, s, centres, 0.15);
    assertMasks(device, g, s, centres(1:2, :), [0.2; 0.3]);
end

function testTheRimIsInside(device)
    masks = lumex.flim.cursors([3 3 0] / 8, [4 4.001 0] / 8, [0 0; 0 0], [5 0] / 8, ...
        'Device', device);
    assertEqual(masks, logical(cat(3, [1 0 1], [0 0 1])));
end

function testNoPixelsOrNoCursors(device)
    assertEqual(lumex.flim.cursors(ones(0, 3), ones(0, 3), ones(2), 1, 'Device', device), ...
        false(0, 3, 2));
    assertEqual(lumex.flim.cursors(ones(2, 3), ones(2, 3), [], [], 'Device', device), ...
        false(2, 3, 0));
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    assertMasks(device, rand(401, 257, 'single'), rand(401, 257), [0.3 0.4; 0.7 0.2], [0.2 0.3]);
end

function testBadInput()
    refused = @(reason, text, varargin) assertError(@() lumex.flim.cursors(varargin{:}), ...
        ['lumex:flim:cursors:' reason], text);
    refused('badSize', 'harmonic', ones(2, 3, 2), ones(2, 3, 2), [0 0], 1);
    refused('badSize', 'centres', 1, 1, [0; 0], 1);
    refused('badSize', '1024', 1, 1, zeros(1025, 2), 1);
    refused('badSize', 'radii', 1, 1, zeros(3, 2), [1 1]);
    refused('badValue', 'centres', 1, 1, [0 NaN], 1);
    refused('badValue', 'radii', 1, 1, [0 0], -1);
end
