function tests = testWarp()
%TESTWARP lumex.ct.warp against ITK and interpn, and lumex.ct.warpAdjoint as its transpose.
    tests = localfunctions;
end

function data = warped(varargin)
    result = lumex.ct.warp(varargin{:});
    data = result.data;
end

function data = spread(varargin)
    result = lumex.ct.warpAdjoint(varargin{:});
    data = result.data;
end

function image = imageOf(data)
    image = struct('data', data, 'spacing', [1 1 1], 'origin', [0 0 0]);
end

function field = uniformField(shift)
    field = struct('data', reshape(shift, 1, 1, 1, 3), 'spacing', 1e6, 'origin', 0);
end

function testItksWarpOfThePhantom(device)
    read = @(name) lumex.ct.readImage(dataFile(['ct/rtk/' name '.mha']));
    expected = read('phantom_warped');
    for exact = [false true]
        result = lumex.ct.warp(read('phantom'), read('dvf'), 'Exact', exact, 'Device', device);
        assertClose(result.data, expected.data, 2e-6);
        assertEqual({result.spacing, result.origin}, {expected.spacing, expected.origin});
    end
end

function testItksRuleAtTheEdges(device)
% From WarpImageFilter of ITK 5.4. The phantom is zero at its faces, so it cannot tell.
    shifts = [-0.75 -0.5 -0.25 0.25 0.5 0.75];
    expected = [0 12.5 22.5 32.5 42.5; 10 15 25 35 45; 10 17.5 27.5 37.5 47.5
                12.5 22.5 32.5 42.5 50; 15 25 35 45 0; 17.5 27.5 37.5 47.5 0];
    for axis = 1:3
        vol = imageOf(reshape(10:10:50, circshift([5 1 1], [0 axis - 1])));
        vol.spacing = [0.3 0.7 1.1];
        for k = 1:numel(shifts)
            field = uniformField(shifts(k) * vol.spacing .* (1:3 == axis));
            assertClose(reshape(warped(vol, field, 'Device', device), 1, 5), expected(k, :), 1e-13);
        end
    end
end

function testTheFieldEndsHalfANodeBeyondItsGrid(device)
    vol = imageOf((0:9)');
    field = struct('data', cat(4, [0.25; 0.75], zeros(2, 1, 1, 2)), 'spacing', 2, ...
        'origin', [3 0 0]);
    assertEqual(warped(vol, field, 'Device', device), [0 1 2.25 3.25 4.5 5.75 6 7 8 9]');
end

function testRandomShapesAgainstInterpn(device)
    for turn = 1:40
        sides = [randi(150), randi(9, 1, 2)];
        [vol, field] = randomWarp(sides(randperm(3)), randi(12, 1, 3), 3 * rand()^2);
        expected = referenceWarp(vol, field);
        assertClose(warped(vol, field, 'Device', device), expected, 1e-11);
        assertClose(warped(vol, field, 'Precision', 'single', 'Device', device), expected, 1e-5);
    end
end

function testAFieldOnTheVolumesGrid(device)
    vol = randomWarp([71 23 19], [2 2 2], 1);
    field = vol;
    field.data = 2 * randn(71, 23, 19, 3);
    assertClose(warped(vol, field, 'Device', device), referenceWarp(vol, field), 1e-11);
end

function testRoundingDoesNotGrowWithTheIndex(device)
    vol = imageOf(rand(65536, 1, 'single'));
    expected = 0.7 * double(vol.data) + 0.3 * double(vol.data([2:end end]));
    assertClose(warped(vol, uniformField([0.3 0 0]), 'Device', device), expected, 2e-7);
end

function testTheAdjointIsTheTransposedMatrix(device)
    for sides = [7 4 5; 9 1 6; 1 8 1]'
        [vol, field] = randomWarp(sides', [3 4 2], 0.6);
        basis = vol;
        basis.data = reshape(eye(prod(sides)), [sides' prod(sides)]);
        matrix = reshape(referenceWarp(basis, field), prod(sides), []);
        assert(nnz(matrix) > 0);
        expected = reshape(matrix' * vol.data(:), sides');
        assertClose(spread(vol, field, 'Device', device), expected, 1e-12);
        assertClose(spread(vol, field, 'Precision', 'single', 'Device', device), expected, 1e-5);
    end
end

function testDotProducts(device)
    for voxels = [0.3 2 15]
        [a, field] = randomWarp([67 41 53], [9 5 7], voxels);
        b = a;
        b.data = randn(size(a.data));
        for precision = {'single', 'double'; 1e-5, 1e-12}
            options = {field, 'Precision', precision{1}, 'Device', device};
            [x, y] = deal(cast(a.data, precision{1}), cast(b.data, precision{1}));
            products = double(warped(a, options{:})) .* double(y);
            others = double(x) .* double(spread(b, options{:}));
            % Against the typical size of such a sum, which by chance may be near 0 itself.
            assertClose(sum(others(:)), sum(products(:)), precision{2} * norm(products(:)));
        end
    end
end

function testEveryVoxelMayLandOnOne(device)
    vol = imageOf(ones(40, 30, 20, 'single'));
    [x, y, z] = ndgrid(0:39, 0:29, 0:19);
    field = imageOf(cat(4, 5 - x, 6 - y, 7 - z));
    expected = zeros(40, 30, 20, 'single');
    expected(6, 7, 8) = 24000;
    assertEqual(spread(vol, field, 'Device', device), expected);
end

function testTheAdjointKeepsHugeAndTinyScales(device)
    [vol, field] = randomWarp([9 8 7], [3 3 3], 1);
    for scaling = {'single', 'single', 'double', 'double'; 2^100, 2^-80, 2^1000, 2^-900}
        options = {field, 'Precision', scaling{1}, 'Device', device};
        scaled = vol;
        scaled.data = scaling{2} * vol.data;
        assertEqual(spread(scaled, options{:}), scaling{2} * spread(vol, options{:}));
    end
    vol.data(:) = 0;
    assertEqual(spread(vol, field, 'Device', device), vol.data);
end

function testThreadsAndSplitsChangeNoBit(device)
    for voxels = [1.5 40]
        [vol, field] = randomWarp([65 63 131], [9 8 150], voxels);
        for precision = {'single', 'double'}
            options = {vol, field, 'Precision', precision{1}, 'Device', device};
            setenv('LUMEX_GPU_MEMORY', '');
            setenv('LUMEX_THREADS', '');
            expected = {warped(options{:}), spread(options{:})};
            setenv('LUMEX_GPU_MEMORY', '1');
            setenv('LUMEX_THREADS', '1');
            assertEqual(warped(options{:}), expected{1});
            assertEqual(spread(options{:}), expected{2});
        end
    end
end

function testNaNAndInfGoOnlyWhereTheyHaveWeight(device)
    vol = imageOf(single([1 NaN 3 Inf 5 6 -Inf 8]'));
    for fn = {@warped, @spread}
        assertEqual(fn{1}(vol, uniformField([0 0 0]), 'Device', device), vol.data);
    end
    field = uniformField([0.25 0 0]);
    assertEqual(warped(vol, field, 'Device', device), single([NaN NaN Inf Inf 5.25 -Inf -Inf 8]'));
    assertEqual(spread(vol, field, 'Device', device), ...
        single([0.75 NaN NaN Inf Inf 5.75 -Inf -Inf]'));
end

function testWildDisplacementsGiveZero(device)
    vol = imageOf(single(1:8)');
    for axis = 1:3
        field = imageOf(zeros(8, 1, 1, 3));
        field.data(2:7, 1, 1, axis) = [NaN Inf -Inf 1e300 -2^31 2^32];
        for fn = {@warped, @spread}
            assertEqual(fn{1}(vol, field, 'Device', device), single([1 0 0 0 0 0 0 8]'));
        end
    end
end

function testClasses(device)
    [vol, field] = randomWarp([9 8 7], [3 4 5], 2);
    [vol.data, field.data] = deal(round(100 * vol.data), round(field.data));
    [narrowVol, narrowField] = deal(vol, field);
    [narrowVol.data, narrowField.data] = deal(int16(vol.data), int8(field.data));
    for fn = {@warped, @spread}
        assertEqual(fn{1}(narrowVol, narrowField, 'Device', device), ...
            fn{1}(vol, field, 'Precision', 'single', 'Device', device));
        assertEqual(fn{1}(narrowVol, narrowField, 'Precision', 'double', 'Device', device), ...
            fn{1}(vol, field, 'Device', device));
    end
end

function testRefusals()
    [vol, field] = randomWarp([4 3 2], [2 2 2], 1);
    for name = {'warp', 'warpAdjoint'}
        [fn, prefix] = deal(str2func(['lumex.ct.' name{1}]), ['lumex:ct:' name{1} ':']);
        assertError(@() fn(vol), [prefix 'missingArgument'], 'field');
        assertError(@() fn(vol.data, field), [prefix 'badClass'], 'vol', 'image');
        assertError(@() fn(vol, field.data), [prefix 'badClass'], 'field', 'image');
        assertError(@() fn(field, field), [prefix 'badSize'], 'vol.data');
        assertError(@() fn(vol, vol), [prefix 'badSize'], 'field.data', 'by 3');
        assertError(@() fn(vol, imageOf(ones(2, 2, 2, 3, 2))), [prefix 'badSize'], 'frame');
        assertError(@() fn(vol, field, 'Exact', 2), [prefix 'badValue'], 'Exact');
    end
end
