function tests = testTexture()
%TESTTEXTURE The values of lumex.ct.Texture, against interpn.
    tests = localfunctions;
end

function points = pointsAround(sides, count)
% Inside, across the faces, and beyond.
    points = bsxfun(@times, rand(count, 3), sides(1:3) + 3) - 1;
end

function t = check(array, points, varargin)
% For values from 0 to 1, within the tolerance of the help.
    t = lumex.ct.Texture(array, varargin{:});
    values = t.sample(points);
    if strcmp(t.interpolation, 'nearest')
        tolerance = 0;
    elseif strcmp(t.precision, 'double')
        % The reference rounds its shifted coordinates.
        tolerance = 1e-14 + 2 * eps(max(size(array)));
    elseif t.exact
        tolerance = 1e-6;
    else
        tolerance = 2e-2;
    end
    assertEqual(class(values), t.precision);
    expected = referenceSamples(array, points, t.interpolation, t.address, t.layered);
    assertClose(values, expected, tolerance, sprintf('%s %s, %s, %s, layered %d, exact %d', ...
        mat2str(size(array)), t.precision, t.interpolation, t.address, t.layered, t.exact));
end

function checkEveryMode(array, points, device)
    for interpolation = {'linear', 'nearest'}
        for address = {'border', 'clamp'}
            for layered = [false true]
                options = {'Interpolation', interpolation{1}, 'Address', address{1}, ...
                           'Layered', layered, 'Device', device};
                t = check(array, points, options{:});
                assertEqual({t.interpolation, t.address, t.layered}, options([2 4 6]));
                t = check(array, points, options{:}, 'Exact', true);
                assert(t.exact);
                t = check(double(array), points, options{:});
                assert(t.exact);
            end
        end
    end
end

function testEveryMode(device)
    checkEveryMode(rand(7, 4, 5, 'single'), pointsAround([7 4 5], 2500), device);
end

function testChannels(device)
    checkEveryMode(rand(3, 6, 4, 3, 'single'), pointsAround([3 6 4], 300), device);
    for channels = [2 5 1030]
        t = check(rand(3, 2, 2, channels, 'single'), pointsAround([3 2 2], 9), 'Device', device);
        assertEqual([t.arraySize, t.channels], [3 2 2 channels]);
    end
end

function testSidesOfOne(device)
    for sides = [1 1 1; 6 1 1; 1 6 1; 1 1 6; 5 3 1]'
        checkEveryMode(rand(sides', 'single'), pointsAround(sides', 200), device);
    end
end

function testDefaults(device)
    t = lumex.ct.Texture(ones(2, 3, 'single'), 'Device', device);
    assertEqual({t.interpolation, t.address, t.layered, t.exact, t.precision, t.arraySize}, ...
        {'linear', 'border', false, ischar(device), 'single', [2 3 1]});
end

function testWholeIndicesGiveTheElements(device)
    array = randn(5, 3, 4, 2, 'single');
    [i, j, k] = ndgrid(1:5, 1:3, 1:4);
    for layered = [false true]
        t = lumex.ct.Texture(array, 'Layered', layered, 'Device', device);
        assertEqual(t.sample([i(:) j(:) k(:)]), reshape(array, [], 2));
        assertEqual(t.sample(uint8([i(:) j(:) k(:)])), reshape(array, [], 2));
    end
end

function testARampIsWithinOneStepOfTheWeights(device)
    ramp = single(1:40);
    along = 1 + 39 * rand(500, 1);
    for axis = 1:3
        t = lumex.ct.Texture(reshape(ramp, circshift([40 1 1], [0 axis - 1])), 'Device', device);
        points = ones(500, 3);
        points(:, axis) = along;
        assertClose(t.sample(points), along, 1e-5 + ~t.exact / 256);
    end
end

function testTiesGoToTheHigherIndex(device)
    array = reshape(single(1:8), 2, 2, 2);
    t = lumex.ct.Texture(array, 'Interpolation', 'nearest', 'Device', device);
    points = [1.5 1 1; 1 1.5 1; 1 1 1.5; 0.5 1 1; 2.5 1 1; 1.5 - 1e-12, 1, 1];
    assertEqual(t.sample(points), single([2 3 5 1 0 1]'));
    t = lumex.ct.Texture(array, 'Layered', true, 'Device', device);
    assertEqual(t.sample([1 1 0.4; 1 1 0.5; 1 1 1.5; 1 1 2.5]), single([0 1 5 0]'));
end

function testWildCoordinates(device)
    array = rand(4, 3, 5, 'single');
    wild = [-Inf -1e300 -2^63 -2^31 2 2^31 2^32 + 2 2^63 1e300 Inf];
    [x, y, z] = ndgrid(wild);
    checkEveryMode(array, [x(:) y(:) z(:)], device);
    for channels = 1:2
        for exact = [false true]
            t = lumex.ct.Texture(ones(3, 3, 3, channels, 'single'), 'Exact', exact, ...
                'Device', device);
            assertEqual(t.sample([NaN 2 2; 2 NaN 2; 2 2 2; Inf 2 NaN]), ...
                repmat(single([NaN NaN 1 NaN]'), 1, channels));
        end
    end
end

function testNaNWithoutWeightIsNotRead(device)
    t = lumex.ct.Texture(single([1 NaN Inf 4]'), 'Exact', true, 'Device', device);
    points = [[1 1.5 3 3.5 4 4.5]', ones(6, 2)];
    assertEqual(t.sample(points), single([1 NaN Inf Inf 4 2]'));
end

function testMoreLayersAndLongerSidesThanTheHardwareTakes(device)
    cases = {[3 2 2048], true; [3 2 2500], true; [16384 2 2], false; [16390 2 2], false
             [2 16390 2], false; [2 2 16390], false; [70001 2 2], true};
    for k = 1:size(cases, 1)
        [sides, layered] = cases{k, :};
        array = rand(sides, 'single');
        points = [pointsAround(sides, 500); sides - 0.25];
        t = check(array, points, 'Layered', layered, 'Device', device);
        assertEqual(t.sample(sides), array(end));
    end
end

function testClasses(device)
    points = pointsAround([4 3 2], 50);
    for name = [integerClasses(), {'logical'}]
        t = check(cast(rand(4, 3, 2) > 0.5, name{1}), points, 'Device', device);
        assertEqual(t.precision, 'single');
    end
    check(uint8(rand(4, 3, 2)), single(points), 'Precision', 'double', 'Device', device);
    t = check(rand(4, 3, 2), points, 'Precision', 'single', 'Device', device);
    assertEqual(t.precision, 'single');
end

function testNoPoints(device)
    t = lumex.ct.Texture(ones(2, 2, 2, 3), 'Device', device);
    assertEqual(t.sample(zeros(0, 3)), zeros(0, 3));
    assertEqual(t.sample([]), zeros(0, 3));
end

function testLittleGpuMemoryChangesNothing()
    array = int16(1000 * rand(64, 48, 30, 2));
    points = single(pointsAround(size(array), 40001));
    for gpu = requireGpus()
        for exact = [false true]
            setenv('LUMEX_GPU_MEMORY', '');
            t = lumex.ct.Texture(array, 'Exact', exact, 'Device', gpu);
            expected = t.sample(points);
            delete(t);
            setenv('LUMEX_GPU_MEMORY', '1');
            t = lumex.ct.Texture(array, 'Exact', exact, 'Device', gpu);
            assertEqual(t.sample(points), expected);
            assertError(@() lumex.ct.Texture(array, 'Exact', exact, 'Device', gpu), ...
                'lumex:ct:Texture:gpuMemory');
            delete(t);
        end
    end
end

function testRefusals()
    prefix = 'lumex:ct:Texture:';
    assertError(@() lumex.ct.Texture(), [prefix 'missingArgument']);
    assertError(@() lumex.ct.Texture([]), [prefix 'badSize'], 'array', 'not empty');
    assertError(@() lumex.ct.Texture(ones(2, 2, 2, 2, 2)), [prefix 'badSize'], '2x2x2x2x2');
    for array = {1i, 'text', {1}, sparse(1)}
        assertError(@() lumex.ct.Texture(array{1}), [prefix 'badClass'], 'array');
    end
    assertRefusals(@(varargin) lumex.ct.Texture(1, varargin{:}), prefix, ...
        {'Interpolation', 'cubic', 'badValue'; 'Address', 'wrap', 'badValue'
         'Address', 1, 'badClass'; 'Layered', 2, 'badValue'; 'Exact', 'yes', 'badClass'});
    t = lumex.ct.Texture(1);
    assertError(@() t.sample(), 'lumex:ct:sample:missingArgument', 'points');
    assertError(@() t.sample([1 1 1i]), 'lumex:ct:sample:badClass', 'points');
    for points = {ones(3, 1), ones(4, 2), ones(2, 3, 2), zeros(2, 0)}
        assertError(@() t.sample(points{1}), 'lumex:ct:sample:badSize', 'points', 'n x 3');
    end
end
