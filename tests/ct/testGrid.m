function tests = testGrid()
%TESTGRID The voxels of volumes and the pixels of panels.
    tests = localfunctions;
end

function assertGrid(actual, sides, spacing, origin)
    assertEqual(actual, struct('size', sides, 'spacing', spacing, 'origin', origin));
end

function testGridsAreCentred()
    assertGrid(lumex.ct.grid([32 5 1], [4 2 3]), [32 5 1], [4 2 3], [-62 -4 0]);
    assertGrid(lumex.ct.grid([64 57], 4.5), [64 57], [4.5 4.5], [-141.75 -126]);
end

function testAThirdArgumentIsTheFirstCentre()
    assertGrid(lumex.ct.grid([3 4 5], 2, [1 -2 3]), [3 4 5], [2 2 2], [1 -2 3]);
    assertGrid(lumex.ct.grid([3 4], [1 2], 0), [3 4], [1 2], [0 0]);
end

function testAnyNumericClassOrOrientation()
    assertGrid(lumex.ct.grid(uint8([255; 4; 5]), single([2; 1; 0.5]), int8([-1; 0; 1])), ...
        [255 4 5], [2 1 0.5], [-1 0 1]);
end

function testMoreVoxelsThan32BitsCount()
    grid = lumex.ct.grid(int32([1264 1356 1356]), 0.5);
    assertEqual(prod(grid.size) * [1 4], [2324162304, 9296649216]);
    assertEqual(grid.origin, [-315.75 -338.75 -338.75]);
end

function testErrors()
    refuses = @(reason, mention, varargin) assertError(@() lumex.ct.grid(varargin{:}), ...
        ['lumex:ct:grid:' reason], mention);
    refuses('missingArgument', 'spacing', [3 3 3]);
    refuses('tooManyArguments', '4', [3 3 3], 1, 0, 0);
    for sides = {[], 64, [2 2 2 2]}
        refuses('badSize', 'size', sides{1}, 1);
    end
    for side = [0 -1 2.5 NaN Inf]
        refuses('badValue', 'size', [3 side 3], 1);
    end
    refuses('tooLarge', '65536', [3 65537], 1);
    refuses('tooLarge', '65536', [3 1e300 3], 1);
    for spacing = [0 -1 NaN Inf 1e-12]
        refuses('badValue', 'spacing', [3 3 3], [1 1 spacing]);
    end
    refuses('badSize', 'spacing', [3 3 3], [1 1]);
    refuses('badSize', 'origin', [3 3 3], 1, [1 1]);
    refuses('badValue', 'origin', [3 3], 1, [0 NaN]);
    refuses('badClass', 'size', 'abc', 1);
end
