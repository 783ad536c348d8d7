function tests = testEveryKernelFdk()
% Launches FDK's kernels on data small enough for racecheck, against the formulas.
    tests = localfunctions();
end

function agree(device, panel, sides, scan, varargin)
    g = lumex.ct.geometry(200, 330, 10:120:250, scan{:});
    assertFdk(noiseOnPanel(panel, [70 40] ./ panel, g), g, lumex.ct.grid(sides, 30 ./ sides), ...
        device, mat2str([panel, sides]), varargin{:});
end

function testUprightAndTilted(device)
    agree(device, [21 17], [17 34 5], {});
    agree(device, [21 17], [17 34 5], {'OutOfPlane', 4, 'InPlane', -3});
end

function testVoxelsOfManyPixels(device)
    agree(device, [150 131], [4 9 3], {});
    agree(device, [150 131], [4 9 3], {'InPlane', 30});
end

function testThinVolume(device)
    agree(device, [21 1], [9 1 7], {});
end

function testDisplacedAndPadded(device)
    agree(device, [13 3], [5 9 3], {'ProjectionOffset', [20 0]}, 'Padding', 0.3);
    agree(device, [16 4], [5 9 3], {}, 'Padding', 1, 'Window', 'hann');
end

function testLongLines(device)
    agree(device, [2100 3], [5 9 3], {}, 'Padding', 0.1);
end

function testMoving(device)
    field = lumex.ct.grid([3 4 2], [13 9 19]);
    field.data = randn(3, 4, 2, 3, 2);
    agree(device, [21 17], [17 9 5], {}, 'Motion', field, 'Phase', [0.1 0.6 0.95]);
end
