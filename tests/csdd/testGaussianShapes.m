function tests = testGaussianShapes()
%TESTGAUSSIANSHAPES lumex.csdd.gaussian on the sizes where tiles, warps and vectors end.
    tests = localfunctions;
end

function checkBothWays(device, shape, sigmas, orders, padding, poles)
    X = single(randn(shape));
    assertGaussian(device, X, sigmas, orders, padding, poles);
    assertGaussian(device, X', fliplr(sigmas), fliplr(orders), padding, poles);
end

function testLengthsFromOne(device)
    for n = 1:9
        for padding = {'replicate', 'symmetric', 'zero'}
            checkBothWays(device, [n 3], [2 0], [mod(n, 3) 0], padding{1}, 4);
            checkBothWays(device, [n 1], [0.6 1.5], [0 0], padding{1}, 6);
        end
    end
end

function testLengthsAroundTileEdges(device)
    paddings = {'replicate', 'symmetric', 'zero'};
    for n = [15:17, 31:33, 63:65, 127:129, 255:257, 299:301, 1023:1025]
        checkBothWays(device, [n 19], [6 1.5], [0 0], 'replicate', 4);
        checkBothWays(device, [n 5], [9 0.5], [1 + mod(n, 2), 0], paddings{1 + mod(n, 3)}, 6);
    end
end

function testBothSidesAroundTileEdges(device)
    for shape = [31 65; 32 64; 33 63; 64 256; 255 301; 257 299]'
        checkBothWays(device, shape', [2 3], [0 0], 'replicate', 4);
    end
end

function testLinesLongerThanSharedMemory(device)
    checkBothWays(device, [8192 2], [3 0], [0 0], 'replicate', 4);
    checkBothWays(device, [8193 3], [60 1], [0 0], 'symmetric', 4);
    checkBothWays(device, [8209 33], [2 2], [1 0], 'zero', 6);
    checkBothWays(device, [16411 2], [0.5 1], [2 0], 'symmetric', 4);
end

function testLongVector(device)
    checkBothWays(device, [100003 1], [3 0], [0 0], 'replicate', 4);
    checkBothWays(device, [100003 1], [2 0], [1 0], 'symmetric', 6);
end

function testLongVectorCarriesItsStateAcrossPieces(device)
% A wide kernel on a slow signal, where a state lost between pieces would show as a step.
    n = (1:100003)';
    x = single(1 + sin(n / 900));
    h = referenceKernel(250, 0, 4);
    radius = (numel(h) - 1) / 2;
    % A sinusoid is only scaled, by the kernel's response at its frequency.
    expected = 1 + cos((-radius:radius) / 900) * h * sin(n / 900);
    inner = radius + 1:numel(n) - radius;
    column = lumex.csdd.gaussian(x, 250, 'Device', device);
    row = lumex.csdd.gaussian(x', 250, 'Device', device);
    assertClose(column(inner), expected(inner), filterTolerance(x, 'single'));
    assertClose(row(inner), expected(inner)', filterTolerance(x, 'single'));
end

function testShortFirstDimension(device)
    for height = [2 3]
        assertGaussian(device, single(randn(height, 70001)), [1 2], [0 0], 'replicate', 4);
        assertGaussian(device, single(randn(height, 37, 41)), [0 2 3], [0 1 0], 'symmetric', 4);
    end
end

function testMorePagesThanAGridDimensionHolds(device)
    assertGaussian(device, single(randn(2, 3, 66001)), [1 2], [0 0], 'replicate', 4);
end

function testScalarSigmaLeavesChannelsApart(device)
    X = uint8(patternImage(160, 90, 3));
    assertClose(lumex.csdd.gaussian(X, 2, 'Device', device), ...
        min(max(referenceGaussian(X, [2 2]), 0), 255), 0.5 + filterTolerance(X, 'single'));
end

function testManyDimensions(device)
    assertGaussian(device, single(randn(13, 18, 35)), [1.5 2 4], [0 1 2], 'replicate', 4);
    assertGaussian(device, single(randn(5, 7, 3, 9)), [1 0 0.5 2], [0 0 1 0], 'symmetric', 6);
    assertGaussian(device, single(randn(4, 1, 6, 1, 5)), [0 2 1 2 1], [0 0 0 0 1], 'zero', 4);
    assertGaussian(device, single(randn(1, 1, 45)), [0 0 3], [0 0 1], 'replicate', 4);
end

function testSigmaShorterOrLongerThanTheShape(device)
    assertGaussian(device, single(randn(6, 7, 5, 3)), [1 2 3], [0 0 0], 'replicate', 4);
    X = single(randn(6, 7));
    assertGaussian(device, X, [1 2 3 4], [0 0 0 0], 'replicate', 4);
    assertGaussian(device, X, [1 2 3], [0 0 1], 'symmetric', 4);
    assertGaussian(device, X, [1 2 3], [0 0 0], 'zero', 4);
end

function testEmptyArrays(device)
    for shape = {[0 0], [0 5], [4 0], [3 4 0], [2 0 3]}
        for name = {'double', 'single', 'uint8'}
            X = zeros(shape{1}, name{1});
            assertEqual(lumex.csdd.gaussian(X, [2 0.5 1], 'Device', device), X);
        end
    end
end
