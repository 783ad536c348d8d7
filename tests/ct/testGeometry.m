function tests = testGeometry()
%TESTGEOMETRY RTK's nine parameters, their matrices, and revising them.
    tests = localfunctions;
end

function uv = onPanel(g, view, points)
    abw = g.matrices(:, :, view) * [points; ones(1, size(points, 2))];
    uv = abw(1:2, :) ./ abw(3, :);
end

function g = randomGeometry(views, sdd)
    g = lumex.ct.geometry(500 + 500 * rand(views, 1), sdd, 1440 * rand(views, 1) - 720, ...
        'ProjectionOffset', 50 * randn(views, 2), 'SourceOffset', 20 * randn(views, 2), ...
        'OutOfPlane', 360 * rand(views, 1), 'InPlane', 360 * rand(views, 1));
end

function testAPointLandsWhereRtkPutsIt()
    g = lumex.ct.geometry(1000, 1500, 30, 'ProjectionOffset', [10 -5], 'OutOfPlane', 4, ...
        'InPlane', 3, 'SourceOffset', [2 -1]);
    assertClose(onPanel(g, 1, [10; 20; 30]), [-19.087882; 40.188759], 1e-6);
end

function testTheAxesAtQuarterTurnsAreExact()
    g = lumex.ct.geometry(1000, 1500, [0 90 -270]);
    assertEqual(g.matrices(:, :, 1), [-1500 0 0 0; 0 -1500 0 0; 0 0 1 -1000]);
    assertEqual(g.matrices(:, :, 2), [0 0 1500 0; 0 -1500 0 0; 1 0 0 -1000]);
    assertEqual(g.matrices(:, :, 3), g.matrices(:, :, 2));
end

function testMatricesFollowTheFormula()
    g = randomGeometry(50, 1000 + 500 * rand(50, 1));
    for k = 1:50
        R = rotationAbout(3, -g.inPlane(k)) * rotationAbout(1, -g.outOfPlane(k)) * ...
            rotationAbout(2, -g.angles(k));
        shift = g.sourceOffset(k, :) - g.projectionOffset(k, :);
        P = [-g.sdd(k) * eye(2), shift'; 0 0 1] * [R, -[g.sourceOffset(k, :), g.sid(k)]'];
        assertClose(g.matrices(:, :, k), P, 1e-8, sprintf('view %d', k));
    end
end

function testEveryPointOfARayLandsOnItsPixel()
    panel = lumex.ct.grid([2 2], [30 50], [-7 11]);
    for sdd = [1500 0]
        g = randomGeometry(20, sdd);
        for k = 1:20
            [from, to] = pixelRays(g, k, panel);
            assertClose(onPanel(g, k, from + (0.2 + rand()) * (to - from)), ...
                [-7 23 -7 23; 11 11 61 61], 1e-8, sprintf('sdd %d, view %d', sdd, k));
        end
    end
end

function testOneValueServesAllViews()
    g = lumex.ct.geometry(single(1000), [1500 1510 1520], int16([0 10 20]), ...
        'projectionoffset', [10; -5], 'InPlane', 3);
    assertEqual([g.sid, g.sdd, g.angles, g.projectionOffset, g.sourceOffset, g.outOfPlane, ...
        g.inPlane], [1000 1500 0 10 -5 0 0 0 3; 1000 1510 10 10 -5 0 0 0 3
                     1000 1520 20 10 -5 0 0 0 3]);
    assertEqual(size(g.matrices), [3 4 3]);
    two = lumex.ct.geometry(1000, 1500, [0 90], 'SourceOffset', [1 2]);
    assertEqual(two.sourceOffset, [1 2; 1 2]);
    two = lumex.ct.geometry(two, 'SourceOffset', [1 2; 3 4]);
    assertEqual(two.sourceOffset, [1 2; 3 4]);
end

function testRevision()
    g = randomGeometry(6, 1500);
    assertEqual(lumex.ct.geometry(g), g);
    some = lumex.ct.geometry(g, 'Views', [5 2 2]);
    assertEqual(some.matrices, g.matrices(:, :, [5 2 2]));
    assertEqual(some.projectionOffset, g.projectionOffset([5 2 2], :));
    assertEqual(lumex.ct.geometry(g, 'Views', mod(1:6, 2) == 0), ...
        lumex.ct.geometry(g, 'Views', [2 4 6]));
    % The views are chosen first, wherever that option stands.
    assertEqual(lumex.ct.geometry(g, 'Angles', [1 2], 'Sid', 300, 'Sdd', 400, 'InPlane', 0, ...
        'OutOfPlane', 0, 'SourceOffset', [0 0], 'ProjectionOffset', [5 6], 'Views', 3:4), ...
        lumex.ct.geometry(300, 400, [1 2], 'ProjectionOffset', [5 6]));
end

function testAnEditedGeometryIsRefusedUntilRevised()
    g = lumex.ct.geometry(200, 300, [0 40]);
    [vol, panel] = deal(imageOn(lumex.ct.grid([3 3 3], 1), ones(3, 3, 3)), lumex.ct.grid([4 4], 1));
    edited = g;
    edited.projectionOffset(2, 1) = 0.01;
    for stale = [edited, setfield(g, 'matrices', 2 * g.matrices), setfield(g, 'matrices', [])]
        assertError(@() lumex.ct.project(vol, stale, panel), 'lumex:ct:project:staleMatrices', ...
            'lumex.ct.geometry(g)');
    end
    assertEqual(lumex.ct.geometry(edited), ...
        lumex.ct.geometry(200, 300, [0 40], 'ProjectionOffset', [0 0; 0.01 0]));
end

function testTheElektaGeometry()
    file = dataFile('ct/real/geometry_elekta.xml');
    g = lumex.ct.readGeometry(file);
    assertEqual(unique([g.sid, g.sdd], 'rows'), [1000 1536]);
    assertClose(g.angles([1 691]), [179.794693; 180.227798], 1e-6);
    assertClose([min(g.projectionOffset(:, 1)), max(g.projectionOffset(:, 1))], ...
        [-116.6563, -114.7840], 1e-4);
    stored = regexp(fileread(file), '<Matrix>([^<]*)</Matrix>', 'tokens');
    stored = [stored{:}];
    stored = permute(reshape(sscanf(sprintf('%s ', stored{:}), '%f'), 4, 3, 691), [2 1 3]);
    made = lumex.ct.geometry(1000, 1536, g.angles, 'ProjectionOffset', g.projectionOffset);
    assertClose(made.matrices, stored, 1e-6);
end

function testErrors()
    refuses = @(reason, mention, varargin) assertError(@() lumex.ct.geometry(varargin{:}), ...
        ['lumex:ct:geometry:' reason], mention);
    refuses('missingArgument', 'angles', 1000, 1500);
    refuses('badValue', 'sid', 0, 1500, 0);
    refuses('badValue', 'sid', -5, 0, 0);
    refuses('badValue', 'sdd', 1000, -1500, 0);
    refuses('badValue', 'parallel', 1000, [1500 0], [0 1]);
    refuses('badValue', 'view 2', 1000, 1500, [0 NaN]);
    refuses('badValue', 'in-plane', 1000, 1500, 0, 'InPlane', Inf);
    refuses('badSize', 'angles', 1000, 1500, []);
    refuses('badSize', 'angles', 1000, 1500, ones(2));
    refuses('badSize', 'sid', [1000 1000], 1500, 1:3);
    refuses('badSize', 'ProjectionOffset', 1000, 1500, 1:3, 'ProjectionOffset', 5);
    refuses('badSize', '3x2', 1000, 1500, 1:3, 'SourceOffset', ones(2, 3));
    refuses('badClass', 'angles', 1000, 1500, 'all');
    refuses('badClass', 'sdd', 1000, 1500i, 0);
    refuses('tooLarge', '1000000', 1000, 1500, zeros(1000001, 1));
    refuses('unknownOption', 'Views', 1000, 1500, 1:3, 'Views', 1);

    g = lumex.ct.geometry(1000, 1500, 1:3);
    for views = {0, 4, 1.5, NaN, [true false]}
        refuses('badValue', 'Views', g, 'Views', views{1});
    end
    refuses('badSize', 'at least one view', g, 'Views', false(1, 3));
    refuses('missingField', 'sdd', rmfield(g, 'sdd'));
    refuses('badClass', 'geometry', lumex.ct.grid([3 3], 1));
end
