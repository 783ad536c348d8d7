function tests = testProject()
%TESTPROJECT Known line integrals, classes and errors. testProjectorPair has the awkward scans.
    tests = localfunctions;
end

function [vol, g, panel] = smallScan()
    grid = lumex.ct.grid([13 10 15], [2 2.3 1.7]);
    vol = imageOn(grid, randi(100, grid.size));
    g = lumex.ct.geometry(200, 310, [17 71 140]);
    panel = lumex.ct.grid([23 19], [2.1 1.9]);
end

function data = projected(varargin)
    proj = lumex.ct.project(varargin{:});
    data = proj.data;
end

function testRtksProjections(device)
    g = lumex.ct.readGeometry(dataFile('ct/rtk/joseph_geometry.xml'));
    for files = {'rtk/phantom', 'rtk/joseph_projections'; 'real/head_ct', 'real/head_ct_joseph'}'
        vol = lumex.ct.readImage(dataFile(['ct/' files{1} '.mha']));
        expected = lumex.ct.readImage(dataFile(['ct/' files{2} '.mha']));
        for precision = {'single', 'double'}
            proj = lumex.ct.project(vol, g, expected, 'Precision', precision{1}, 'Device', device);
            assertNearPeak(proj.data, expected.data, 3e-6, [files{1} ', ' precision{1}]);
            assertClose(proj.origin(1:2), expected.origin(1:2), 0);
        end
    end
end

function testACubeEndsAtItsOuterVoxelsCentres(device)
    panel = lumex.ct.grid([9 9], 1);
    for precision = {'single', 'double'}
        vol = imageOn(lumex.ct.grid([32 32 32], 4), ones(32, 32, 32, precision{1}));
        for sdd = [1500 0]
            g = lumex.ct.geometry(1000, sdd, [0 90 180 270 0 45], 'OutOfPlane', [0 0 0 0 90 0]);
            data = projected(vol, g, panel, 'Device', device);
            assertClose(squeeze(data(5, 5, :))', 124 * [1 1 1 1 1 sqrt(2)], 1e-4);
        end
    end
end

function testALinearFunctionIsIntegratedExactly(device)
    % The ray along z at (u, v) crosses 28 mm, centred on z = 0; that along x crosses 24 mm.
    grid = lumex.ct.grid([13 11 15], 2);
    [x, y, z] = ndgrid(-12:2:12, -10:2:10, -14:2:14);
    [u, v] = ndgrid(1.1 * (-8:8), 1.3 * (-6:6));
    data = projected(imageOn(grid, 5 + x + 2 * y + 3 * z), lumex.ct.geometry(100, 0, [0 90]), ...
        lumex.ct.grid([17 13], [1.1 1.3]), 'Device', device);
    assertClose(data, cat(3, 28 * (5 + u + 2 * v), 24 * (5 - 3 * u + 2 * v)), 1e-10);
end

function testAVoxelLandsWhereTheMatrixPutsIt(device)
    vol = imageOn(lumex.ct.grid([5 5 5], 1, [8 18 28]), zeros(5, 5, 5));
    vol.data(3, 3, 3) = 1;
    g = lumex.ct.geometry(1000, 1500, 30, 'ProjectionOffset', [10 -5], 'OutOfPlane', 4, ...
        'InPlane', 3, 'SourceOffset', [2 -1]);
    data = projected(vol, g, lumex.ct.grid([81 81], 0.1, [-23 36]), 'Device', device);
    [u, v] = ndgrid(-23 + 0.1 * (0:80), 36 + 0.1 * (0:80));
    assertClose(data(:)' * [u(:), v(:)] / sum(data(:)), [-19.087882, 40.188759], 5e-3);
end

function testEachOfTheNineParametersChangesTheOutput(device)
    [vol, g, panel] = smallScan();
    plain = projected(vol, g, panel, 'Device', device);
    changes = {'Sid', 190; 'Sdd', 330; 'Angles', g.angles + 3; 'ProjectionOffset', [2 0]
               'ProjectionOffset', [0 2]; 'OutOfPlane', 3; 'InPlane', 3; 'SourceOffset', [5 0]
               'SourceOffset', [0 5]};
    for change = changes'
        changed = lumex.ct.geometry(g, change{:});
        data = projected(vol, changed, panel, 'Device', device);
        assert(max(abs(data(:) - plain(:))) > 0.05 * max(plain(:)), '%s is ignored.', change{1});
        A = josephMatrix(changed, panel, lumex.ct.grid(size(vol.data), vol.spacing));
        assertNearPeak(data(:), A * vol.data(:), 1e-11, change{1});
    end
end

function testTheResultIsAnImageOnThePanel(device)
    [vol, g] = smallScan();
    proj = lumex.ct.project(vol, g, lumex.ct.grid([7 5], [2 3], [-4 1]), 'Device', device);
    assertEqual(size(proj.data), [7 5 3]);
    assertEqual([proj.spacing; proj.origin], [2 3 1; -4 1 0]);
    assertEqual(lumex.ct.project(vol, g, proj, 'Device', device), proj);
    one = lumex.ct.project(vol, lumex.ct.geometry(g, 'Views', 2), proj, 'Device', device);
    assertNearPeak(one.data, proj.data(:, :, 2), 1e-12, 'one view');
end

function testClasses(device)
    [vol, upright, panel] = smallScan();
    for g = [upright, lumex.ct.geometry(upright, 'InPlane', 3)]
        of = @(data, varargin) projected(imageOn(vol, data), g, panel, varargin{:}, ...
            'Device', device);
        [inSingle, inDouble] = deal(of(single(vol.data)), of(vol.data));
        assertEqual({class(inSingle), class(inDouble)}, {'single', 'double'});
        for name = integerClasses()
            assertEqual(of(cast(vol.data, name{1})), inSingle, name{1});
        end
        assertEqual(of(vol.data > 50), of(single(vol.data > 50)));
        assertEqual(of(int16(-vol.data), 'Precision', 'double'), -inDouble);
        assertEqual(of(vol.data, 'Precision', 'single'), inSingle);
        assertEqual(of(single(vol.data), 'Exact', true), inSingle);
    end
end

function testANanStaysNearItsRays(device)
    vol = imageOn(lumex.ct.grid([41 41 41], 1), ones(41, 41, 41, 'single'));
    panel = lumex.ct.grid([61 61], 1.5);
    spoilt = vol;
    spoilt.data(21, 21, 21) = NaN;
    [u, v] = ndgrid(-30:30);
    far = repmat(max(abs(u), abs(v)) > 16, [1 1 2]);
    for tilt = [0 3]
        g = lumex.ct.geometry(200, 300, [10 80], 'InPlane', tilt);
        [plain, data] = deal(projected(vol, g, panel, 'Device', device), ...
            projected(spoilt, g, panel, 'Device', device));
        assert(all(isnan(data(31, 31, :))));
        assertEqual(data(far), plain(far));
    end
end

function testExtremeGeometriesGiveFiniteNumbers(device)
    ignoreSlips();
    vol = imageOn(lumex.ct.grid([9 10 11], 1), ones(9, 10, 11, 'single'));
    for distances = [1e9 1e9; 1e9 1e-9; 1e-9 1e9; 1e-9 1e-9; 100 1e-9]'
        for pixel = [1e-9 1 1e7]
            for tilt = [0 3]
                g = lumex.ct.geometry(distances(1), distances(2), [0 33], 'InPlane', tilt);
                proj = lumex.ct.project(vol, g, lumex.ct.grid([9 9], pixel), 'Device', device);
                back = lumex.ct.backproject(proj, g, vol, 'Device', device);
                label = mat2str([distances', pixel, tilt]);
                % No chord is longer than the box's diagonal.
                assertClose(proj.data, repmat(8, 9, 9, 2), 8, label);
                assert(all(isfinite(back.data(:))), label);
            end
        end
    end
end

function testErrors()
    [vol, g, panel] = smallScan();
    refuses = @(reason, mention, varargin) assertError(@() lumex.ct.project(varargin{:}), ...
        ['lumex:ct:project:' reason], mention);
    refuses('missingArgument', 'panel', vol, g);
    refuses('badClass', 'vol', vol.data, g, panel);
    refuses('missingField', 'origin', rmfield(vol, 'origin'), g, panel);
    refuses('missingField', 'data', lumex.ct.grid([3 3 3], 1), g, panel);
    refuses('badClass', 'vol.data', imageOn(vol, 1i * vol.data), g, panel);
    refuses('badSize', 'vol.data', imageOn(vol, []), g, panel);
    refuses('badSize', 'vol.data', imageOn(vol, ones(3, 3, 3, 2)), g, panel);
    refuses('badValue', 'vol.spacing', setfield(vol, 'spacing', [1 0 1]), g, panel);
    refuses('badValue', 'vol.origin', setfield(vol, 'origin', [1 NaN 1]), g, panel);
    refuses('badClass', 'geometry', vol, panel, g);
    refuses('staleMatrices', 'g.matrices', vol, setfield(g, 'angles', g.angles + 1), panel);
    refuses('badClass', 'panel', vol, g, [23 19]);
    refuses('badSize', 'panel.size', vol, g, lumex.ct.grid([3 3 3], 1));
    refuses('tooLarge', '65536', vol, g, setfield(panel, 'size', [70000 2]));
    refuses('outOfMemory', 'memory', vol, lumex.ct.geometry(200, 310, 1:1e4), ...
        lumex.ct.grid([65536 65536], 1));
    refuses('badClass', 'Exact', vol, g, panel, 'Exact', 'yes');
    refuses('unknownOption', 'Method', vol, g, panel, 'Method', 'voxel');
end
