function tests = testProjectorPair()
%TESTPROJECTORPAIR project and backproject against plain sums, and each other, on awkward scans.
    tests = localfunctions;
end

function g = orbit(angles, varargin)
    g = lumex.ct.geometry(200, 310, angles, varargin{:});
end

function g = oddOrbit(varargin)
    g = orbit([17 71 140 233 -49], 'ProjectionOffset', [1.3 -0.7], varargin{:});
end

function result = on(varargin)
    result = lumex.ct.grid(varargin{:});
end

function testOrdinaryScans(device)
    [panel, grid] = deal(on([37 29], [2.1 1.9]), on([19 14 23], [2 2.3 1.7]));
    wobbling = lumex.ct.geometry(200 + 9 * randn(5, 1), 310 + 9 * randn(5, 1), 360 * rand(5, 1), ...
        'ProjectionOffset', 4 * randn(5, 2), 'SourceOffset', 4 * randn(5, 2));
    assertProjectors(device, {'steady', oddOrbit(), panel, grid
                              'wobbling', wobbling, panel, grid
                              'one view', orbit(100), panel, grid
                              'truncated', oddOrbit(), on([11 9], [2.1 1.9]), grid
                              'half fan', oddOrbit('ProjectionOffset', [33 0]), panel, grid});
end

function testPanelsTurnedAnyWay(device)
    [panel, grid] = deal(on([27 21], [2.4 2.2]), on([15 12 17], [2 2.3 1.7]));
    assertProjectors(device, {
        'upside down', oddOrbit('InPlane', 180), panel, grid
        'mirrored', oddOrbit('OutOfPlane', 180), panel, grid
        'on its side', oddOrbit('InPlane', 90), panel, grid
        'from above', oddOrbit('OutOfPlane', [90 -90 45 60 80]), panel, grid
        'some views upright', oddOrbit('InPlane', [0 30 0 -45 0]), panel, grid});
end

function testViewsAlongAxesAndDiagonals(device)
    % Parallel rays then run exactly through voxel centres, along faces, and at a tie of two axes.
    [g, nearly] = deal(orbit(0:45:315), orbit([0 45 90] + 1e-9));
    assertProjectors(device, {'odd', g, on([21 15], 2), on([13 11 13], 2)
                              'even', g, on([20 16], 2), on([12 10 14], 2)
                              'between voxels', g, on([21 15], 2), on([12 10 14], 2)
                              'inexact spacing', g, on([21 15], 0.1), on([13 11 9], 0.1)
                              'nearly', nearly, on([21 15], 2), on([13 11 13], 2)});
end

function testPixelsMuchFinerOrCoarserThanVoxels(device)
    g = orbit([17 71 233]);
    assertProjectors(device, {'0.1', g, on([75 69], 0.31), on([7 9 6], 2)
                              '0.3', g, on([51 45], 0.93), on([13 11 12], 2)
                              '3', g, on([13 11], 9.3), on([31 27 29], 2)
                              '8', g, on([8 9], 24.8), on([45 49 41], 2)
                              '0.1 by 8', g, on([90 9], [0.31 24.8]), on([8 49 7], 2)
                              '8 by 0.1', g, on([8 90], [24.8 0.31]), on([45 9 41], 2)});
end

function testRaysWhoseMainAxisIsY(device)
    steep = lumex.ct.geometry(21.3, 40, [17 71 140]);
    assertProjectors(device, {
        'steep cone', steep, on([19 41], [4.1 4.7]), on([11 45 13], 2)
        'flat voxels', orbit([17 71 140]), on([19 33], 3), on([9 150 11], [4 0.4 3.5])
        'tall voxels', orbit([17 71 140]), on([19 33], 3), on([33 9 31], [1 9 1.1])
        'unequal x and z', oddOrbit(), on([27 13], 3), on([60 9 8], [0.6 2 5])});
end

function testSourceOrPanelInsideTheVolume(device)
    ignoreSlips();
    [angles, grid] = deal([0 17 71 140 270], on([21 13 23], [2 2.3 1.7]));
    inside = lumex.ct.geometry(9.7, 40, angles, 'SourceOffset', [0.3 0.4]);
    assertProjectors(device, {
        'source', inside, on([23 17], 2.1), grid
        'source and a wide fan', inside, on([15 9], [31 3]), grid
        'source and a steep cone', inside, on([15 13], 13), grid
        'panel', lumex.ct.geometry(200, 200, angles), on([23 17], 2.1), grid
        'panel before it', lumex.ct.geometry(200, 100, angles), on([23 17], 1.1), grid});
end

function testVolumesOffCentreOrMissed(device)
    ignoreSlips();
    [g, panel] = deal(oddOrbit(), on([33 21], 3));
    at = @(origin) on([13 11 15], [2 2.3 1.7], origin);
    assertProjectors(device, {'aside', g, panel, at([9 -17 -41])
                              'half above', g, panel, at([-12 9 -12])
                              'above', g, panel, at([-12 150 -12])
                              'beside', orbit([0 10]), panel, at([150 -12 -12])
                              'behind the source', orbit([0 3]), panel, at([-12 -12 230])
                              'panel aside', g, on([33 21], 3, [-7 -50]), at([-12 -12 -12])});
end

function testThinVolumes(device)
    scans = cell(0, 4);
    for axis = 1:3
        for thickness = 1:5
            sides = [11 9 13];
            sides(axis) = thickness;
            scans(end + 1, :) = {mat2str(sides), orbit([0 57 200]), on([17 13], 2.3), ...
                                 on(sides, [2 2.3 1.7])}; %#ok<AGROW>
        end
    end
    assertProjectors(device, scans);
end

function testVolumesOfOneLineOrVoxel(device)
    [g, panel] = deal(orbit([0 57 90 200]), on([17 13], 1.3));
    assertProjectors(device, {'x', g, panel, on([9 1 1], 2); 'y', g, panel, on([1 9 1], 2)
                              'z', g, panel, on([1 1 9], 2); 'voxel', g, panel, on([1 1 1], 5)});
end

function testFanBeamsAndThinPanels(device)
    [fan, grid] = deal(orbit(3:15:360), on([19 14 23], [2 2.3 1.7]));
    assertProjectors(device, {'fan', fan, on([53 1], 1.5), on([29 1 33], 1.5)
                              'fan in three slices', fan, on([53 1], 1.5), on([29 3 33], 1.5)
                              'one row', oddOrbit(), on([37 1], 2), grid
                              'one column', oddOrbit(), on([1 29], 2), grid
                              'one pixel', oddOrbit(), on([1 1], 2), grid});
end

function testPanelsAndViewsThatCrossBlockSizes(device)
    assertProjectors(device, {
        '300 rows', orbit([17 110]), on([9 300], [3 0.4]), on([9 41 11], 2)
        '257 rows', orbit(17), on([17 257], [2 0.4]), on([9 33 11], 2)
        '300 columns', orbit([17 110]), on([300 9], [0.2 3]), on([17 9 15], 2)
        '33 by 129', orbit(250), on([33 129], [1 0.3]), on([9 10 11], 2)
        '70 views', orbit(1:5.1:355), on([9 8], 3), on([7 8 9], 2)
        '300 views', orbit(1.1 * (1:300)), on([3 2], 3), on([5 4 3], 2)});
end

function testVolumesThatCrossBlockSizes(device)
    g = orbit([17 80 228]);
    assertProjectors(device, {'x', g, on([21 9], 3), on([261 9 33], [0.2 2 0.3])
                              'y', g, on([5 131], [3 1.3]), on([9 261 7], [1 0.5 1])
                              'z', g, on([21 9], 3), on([33 9 261], [0.3 2 0.2])
                              'x and z', g, on([35 8], 2), on([129 8 131], [0.4 2 0.4])});
end

function testRandomScans(device)
    ignoreSlips();
    scans = cell(12, 4);
    for k = 1:size(scans, 1)
        [sid, views] = deal(20 + 200 * rand()^2, randi(4));
        g = lumex.ct.geometry(sid, sid * (0.8 + rand()), 720 * rand(views, 1) - 360, ...
            'ProjectionOffset', 3 * randn(views, 2), 'SourceOffset', 3 * randn(views, 2));
        grid = on(randi(24, 1, 3), 0.5 + 3 * rand(1, 3));
        grid.origin = grid.origin + 4 * randn(1, 3);
        scans(k, :) = {sprintf('scan %d', k), g, on(randi(36, 1, 2), 0.5 + 4 * rand(1, 2)), grid};
    end
    assertProjectors(device, scans);
end

function testTheDotTestWhereCoordinatesAreLarge(device)
    % Rounding a position near 1000 to single moves it by 3e-5 voxel, which this would show.
    scans = {on([48 1100], [1.3 0.3]), on([40 1030 36], [1 0.2 1])
             on([1100 16], [0.3 1.3]), on([1030 12 1010], [0.2 1 0.2])};
    for scan = scans'
        [panel, grid] = scan{:};
        x = imageOn(grid, randn(grid.size, 'single'));
        y = imageOn(panel, randn([panel.size, 3], 'single'));
        for tilt = [0 3]
            g = lumex.ct.geometry(1000, 1500, [20 77 222], 'InPlane', tilt, 'OutOfPlane', tilt);
            Ax = lumex.ct.project(x, g, panel, 'Device', device);
            Aty = lumex.ct.backproject(y, g, grid, 'Device', device);
            assertAdjoint(x.data, Ax.data, y.data, Aty.data, ...
                sprintf('%s, tilt %d', mat2str(grid.size), tilt));
        end
    end
end

function testResultsRepeatBitForBitWithAnyThreads(device)
    [panel, grid] = deal(on([70 45], 1.5), on([41 33 37], 1.4));
    for precision = {'single', 'double'}
        vol = imageOn(grid, randn(grid.size, precision{1}));
        proj = imageOn(panel, randn([panel.size, 20], precision{1}));
        for tilt = {0, 3, 3 * mod(1:20, 2)}
            g = orbit(0:18:359, 'InPlane', tilt{1});
            expected = projectorResults(vol, proj, g, 'Device', device);
            for threads = {'', '1', '2', '5'}
                setenv('LUMEX_THREADS', threads{1});
                assertEqual(projectorResults(vol, proj, g, 'Device', device), expected);
            end
        end
    end
end
