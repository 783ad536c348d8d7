function tests = testFdkAnswers()
%TESTFDKANSWERS lumex.ct.fdk against RTK's stored results, and objects of known density.
    tests = localfunctions;
end

function assertAsRtk(stem, result, device, varargin)
% RTK has another rule at the panel's edge, so the interiors are compared.
    file = @(name) dataFile(['ct/rtk/' stem name]);
    [proj, g] = deal(lumex.ct.readImage(file('_projections.mha')), ...
        lumex.ct.readGeometry(file('_geometry.xml')));
    rtk = lumex.ct.readImage(file(result));
    k = 7:26;
    for mode = {'double', false, 2e-6; 'single', true, 1e-4; 'single', false, 2e-3}'
        vol = lumex.ct.fdk(proj, g, rtk, varargin{:}, 'Precision', mode{1}, 'Exact', mode{2}, ...
            'Device', device);
        assertClose(vol.data(k, k, k), rtk.data(k, k, k), mode{3} * max(rtk.data(:)), mode{1});
        assertClose(vol.data, rtk.data, 0.03, mode{1});
    end
end

function testRtkTilted(device)
    assertAsRtk('tilted', '_fdk.mha', device);
end

function testRtkShort(device)
    assertAsRtk('short', '_fdk.mha', device);
end

function testRtkHalfFan(device)
    assertAsRtk('halffan', '_fdk.mha', device);
end

function testRtkHann(device)
    assertAsRtk('tilted', '_fdk_hann08.mhd', device, 'Window', 'hann', 'Cutoff', 0.8);
end

function testElektaGeometry(device)
    g = lumex.ct.readGeometry(dataFile('ct/real/geometry_elekta.xml'));
    e = [0.02, 0 0 0, 180 400 130, 0 0 0; 0.01, 90 5 -30, 35 30 35, 0 0 0];
    proj = lumex.ct.projectPhantom(e, g, lumex.ct.grid([256 16], [1.6 3.2]), 'Device', 'cpu');
    grid = lumex.ct.grid([48 3 40], 8);
    lastwarn('');
    [vol, info] = lumex.ct.fdk(proj, g, grid, 'Window', 'hann', 'Device', device);
    assertEqual({info.displaced, info.shortScan, info.arc, lastwarn()}, {true, false, 360, ''});
    truth = lumex.ct.phantom(e, grid, 'Device', 'cpu');
    isFlat = abs(convn(truth.data, ones(3, 1, 3) / 9, 'same') - truth.data) < 1e-7;
    isFlat = isFlat & truth.data > 0;
    assert(nnz(isFlat & truth.data > 0.025) > 30);
    assertClose(vol.data(isFlat), truth.data(isFlat), 2e-4);
end

function [values, info] = cylinder(g, device, varargin)
% A cylinder of density 1 beside the axis, sampled within 12 mm of its middle along x and z.
    e = [1, 6 0 -4, 30 1e5 30, 0 0 0];
    proj = lumex.ct.projectPhantom(e, g, lumex.ct.grid([181 15], [0.8 2]), 'Device', 'cpu');
    grid = lumex.ct.grid([9 1 9], 3, [-6 0 -16]);
    [vol, info] = lumex.ct.fdk(proj, g, grid, 'Device', device, varargin{:});
    values = squeeze(vol.data);
end

function testSmallOffsetInAShortScan(device)
    % Displaced weights on top of Parker's would make one side brighter.
    g = lumex.ct.geometry(600, 1000, 0:200, 'ProjectionOffset', [0.3 * 0.8, 0]);
    [values, info] = cylinder(g, device);
    assertEqual([info.shortScan, info.displaced], [true false]);
    assertClose([info.arc, info.fan], [200, 2 * atand(72.24 / 1000)], 1e-9);
    assertClose(mean(mean(values(1:4, :))) / mean(mean(values(6:9, :))), 1, 1e-3);
    assertClose(values, ones(9), 3e-3);
end

function testAnglesInAnyOrder(device)
    stepsBack = cumsum(repmat([-3 -3 1 0], 1, 45));
    scans = {0:2:358, 360; 0:2:360, 360; 0:4:716, 360; 0:2:400, 360; 2 * randperm(180), 360
             137.507764 * (1:150), 360; [0:0.5:90, 93:3:357], 360; 0:3:345, 360
             100:-2:-110, 210; mod(300:2:510, 360), 210; kron(0:3:210, [1 1 1]), 210
             [0:2:210, 209:-2:1], 210; 50 + stepsBack, 223; 0:2:330, 330; 1e6 + (0:2:210), 210};
    lastwarn('');
    for k = 1:size(scans, 1)
        for sdd = [1000 0]
            [values, info] = cylinder(lumex.ct.geometry(600, sdd, scans{k, 1}), device);
            context = sprintf('scan %d, sdd %g', k, sdd);
            arc = scans{k, 2};
            assertClose([info.arc, info.shortScan], [arc, arc < 360], 1e-6, context);
            assertClose(values, ones(9), 5e-3, context);
        end
    end
    assertEqual(lastwarn(), '');
end

function testParallelHalfCircles(device)
    for angles = {0:179, 0:180, 90:-2:-88, 180 * mod(0.618034 * (1:100), 1)}
        [values, info] = cylinder(lumex.ct.geometry(600, 0, angles{1}), device);
        assertEqual([info.shortScan, info.fan], [1 0]);
        assertClose(values, ones(9), 5e-3);
    end
end

function testSparseCirclesAreNotShortScans(device)
    % Inside a uniform cylinder even a few views give the density.
    for views = [4 9 12 18]
        for offset = [0 8]
            g = lumex.ct.geometry(600, 1000, (1:views) * 360 / views, ...
                'ProjectionOffset', [offset 0]);
            [values, info] = cylinder(g, device);
            assertEqual([info.shortScan, info.displaced, info.arc], [0, offset > 0, 360]);
            assertClose(mean(values(:)), 1, 0.02, sprintf('%d views at %g mm', views, offset));
        end
    end
end

function testPanelsTurnedOver(device)
    % Half a turn in or out of the plane describes the same rays, in another order.
    e = [1, 10 3 -6, 14 9 20, 10 30 0];
    panel = lumex.ct.grid([41 31], 3);
    grid = lumex.ct.grid([11 20 9], [4 1 5]);
    for scan = {0:6:216, 2; 0:10:350, 35}'
        for turn = [0 0; 0 180; 180 0; 180 180]'
            sense = cosd(sum(turn));
            g = lumex.ct.geometry(200, 330, scan{1} + turn(1), 'OutOfPlane', turn(1), ...
                'InPlane', turn(2), 'ProjectionOffset', [scan{2} 1] * sense, ...
                'SourceOffset', [4 -2] * sense);
            proj = lumex.ct.projectPhantom(e, g, panel, 'Precision', 'double', 'Device', 'cpu');
            vol = lumex.ct.fdk(proj, g, grid, 'Device', device);
            if ~any(turn)
                upright = vol;
            end
            assertClose(vol.data, upright.data, 1e-7, mat2str(turn));
        end
    end
end

function testPaddingRemovesTheCupOfTruncation(device)
    g = lumex.ct.geometry(600, 1000, 0:4:356);
    e = [1, 0 0 0, 50 1e5 50, 0 0 0];
    proj = lumex.ct.projectPhantom(e, g, lumex.ct.grid([101 1], 1.2), 'Device', 'cpu');
    grid = lumex.ct.grid([33 1 1], 2);
    cut = lumex.ct.fdk(proj, g, grid, 'Device', device);
    padded = lumex.ct.fdk(proj, g, grid, 'Padding', 0.3, 'Device', device);
    assert(max(cut.data) > 1.5);
    assertClose(padded.data, ones(33, 1), 0.1);
end
