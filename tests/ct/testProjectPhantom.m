function tests = testProjectPhantom()
%TESTPROJECTPHANTOM Closed-form projections of ellipsoids.
    tests = localfunctions;
end

function assertAsDefined(e, g, panel, device)
    expected = zeros([panel.size, numel(g.angles)]);
    for view = 1:numel(g.angles)
        [from, to] = pixelRays(g, view, panel);
        expected(:, :, view) = reshape(chordSums(e, from, to), panel.size);
    end
    peak = max([1; abs(expected(:))]);
    proj = lumex.ct.projectPhantom(e, g, panel, 'Precision', 'double', 'Device', device);
    assertClose(proj.data, expected, 1e-10 * peak);
    proj = lumex.ct.projectPhantom(e, g, panel, 'Device', device);
    assertEqual(class(proj.data), 'single');
    assertClose(proj.data, expected, 2e-7 * peak);
    assertEqual([proj.spacing, proj.origin], [panel.spacing, 1, panel.origin, 0]);
end

function testRtksProjections(device)
    e = lumex.ct.ellipsoids('shepplogan', 64);
    for stem = {'ct/rtk/tilted', 'ct/rtk/short', 'ct/rtk/halffan'}
        expected = lumex.ct.readImage(dataFile([stem{1} '_projections.mha']));
        g = lumex.ct.readGeometry(dataFile([stem{1} '_geometry.xml']));
        proj = lumex.ct.projectPhantom(e, g, expected, 'Device', device);
        assertClose(proj.data, expected.data, 1e-4, stem{1});
    end
end

function testRandomConeFanAndParallelScans(device)
    for trial = 1:18
        views = randi(4);
        g = lumex.ct.geometry(100 + 50 * rand(views, 1), 250 * (mod(trial, 3) > 0), ...
            360 * rand(views, 1), 'ProjectionOffset', 5 * randn(views, 2), ...
            'SourceOffset', 5 * randn(views, 2), 'OutOfPlane', 20 * randn(views, 1), ...
            'InPlane', 40 * randn(views, 1));
        panel = lumex.ct.grid([randi(40), 1 + mod(trial, 2) * randi(20)], 1 + 3 * rand(1, 2));
        assertAsDefined(randomEllipsoids(randi(6), 30), g, panel, device);
    end
end

function testWidePanelsAndLongTables(device)
    assertAsDefined(randomEllipsoids(300, 30), lumex.ct.geometry(200, 300, [10 130]), ...
        lumex.ct.grid([1100 2], [0.1 7]), device);
end

function testRaysStartAtTheSourceAndPassThePanel(device)
    around = [1, 1 2 45, 30 20 25, 10 20 30];
    behind = [2, 0 0 90, 9 8 7, 0 0 0];
    beside = [3, 20 0 50, 5 6 70, 0 3 0];
    beyond = [4, 0 0 -40, 15 16 17, 0 0 0];
    assertAsDefined([around; behind; beside; beyond], lumex.ct.geometry(50, 50, [0 20]), ...
        lumex.ct.grid([31 9], 5), device);
end

function testACylinderAlongTheRows(device)
    proj = lumex.ct.projectPhantom([1, 0 0 0, 1e9 5 5, 0 0 0], lumex.ct.geometry(0, 0, 0), ...
        lumex.ct.grid([7 5], 3), 'Device', device);
    assertClose(proj.data, repmat([0 8 10 8 0], 7, 1), 1e-6);
end

function testNoEllipsoids(device)
    proj = lumex.ct.projectPhantom(zeros(0, 10), lumex.ct.geometry(5, 9, [0 1]), ...
        lumex.ct.grid([3 4], 1), 'Device', device);
    assertEqual(proj.data, zeros(3, 4, 2, 'single'));
end

function testSplitMemory(device)
    inputs = {randomEllipsoids(5, 60), lumex.ct.geometry(300, 500, 0:7:359), ...
              lumex.ct.grid([101 73], 2), 'Device', device};
    whole = lumex.ct.projectPhantom(inputs{:});
    setenv('LUMEX_GPU_MEMORY', '1');
    assertEqual(lumex.ct.projectPhantom(inputs{:}), whole);
end

function testBadInput()
    [prefix, e] = deal('lumex:ct:projectPhantom:', ones(2, 10));
    [g, panel] = deal(lumex.ct.geometry(5, 9, 0), lumex.ct.grid([3 4], 1));
    assertError(@() lumex.ct.projectPhantom(e', g, panel), [prefix 'badSize'], 'n x 10');
    assertError(@() lumex.ct.projectPhantom(e, panel, g), [prefix 'badClass'], 'geometry');
    assertError(@() lumex.ct.projectPhantom(e, g, lumex.ct.grid([3 4 5], 1)), ...
        [prefix 'badSize'], 'panel');
end
