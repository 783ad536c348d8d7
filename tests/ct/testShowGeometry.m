function tests = testShowGeometry()
%TESTSHOWGEOMETRY lumex.ct.showGeometry.
    tests = localfunctions;
end

function [g, panel, voxels] = tiltedScan(sdd)
    g = lumex.ct.geometry(500, sdd, [10 75 200], 'ProjectionOffset', [10 -5; 20 3; -7 1], ...
                          'SourceOffset', [6 -4], 'OutOfPlane', 14, 'InPlane', [3 -20 8]);
    panel = lumex.ct.grid([40 30], [2 3], [-50 -20]);
    voxels = lumex.ct.grid([10 20 30], [3 2 1], [-5 -30 4]);
end

function drawn = linesOf(varargin)
% Seen from +z and from +x, a flat picture gives all three coordinates.
    drawn = plotted(lumex.ct.showGeometry(varargin{:}, 'Direction', [0 0]));
    fromSide = plotted(lumex.ct.showGeometry(varargin{:}, 'Direction', [90 0]));
    for tag = fieldnames(drawn)'
        points = drawn.(tag{1});
        if size(points, 2) == 2
            drawn.(tag{1}) = [points, -fromSide.(tag{1})(:, 1)];
        else
            drawn.(tag{1}) = points(:, [2 3 1]);
        end
    end
end

function drawn = plotted(ax)
    for part = findobj(ax, 'Type', 'line', '-not', 'Tag', 'frame')'
        points = [get(part, 'XData'); get(part, 'YData'); get(part, 'ZData')]';
        drawn.(get(part, 'Tag')) = points(~isnan(points(:, 1)), :);
    end
end

function uv = onPanel(matrix, points)
    abw = [points, ones(size(points, 1), 1)] * matrix';
    uv = abw(:, 1:2) ./ abw(:, 3);
end

function testThePanelIsWhereTheMatricesPutIt()
    cleanup = requireGraphics(); %#ok<NASGU>
    for sdd = [800 0]
        [g, panel, voxels] = tiltedScan(sdd);
        drawn = linesOf(g, panel, voxels, 'View', 2);
        matrix = g.matrices(:, :, 2);
        outline = drawn.panel;
        corners = [-51 -21.5; 29 -21.5; 29 68.5; -51 68.5];
        assertClose(onPanel(matrix, outline(1:4, :)), corners, 1e-9);
        assertClose(sqrt(sum(diff(outline).^2, 2)), [80; 90; 80; 90], 1e-9);
        assertClose(onPanel(matrix, drawn.firstPixel), [-50 -20], 1e-9);
        [u, v] = deal(diff(onPanel(matrix, drawn.u)), diff(onPanel(matrix, drawn.v)));
        assertClose([u(1, :) / norm(u(1, :)); v(1, :) / norm(v(1, :))], eye(2), 1e-9);
        beam = drawn.beam;
        halfway = (beam(1:2:7, :) + beam(2:2:8, :)) / 2;
        assertClose(onPanel(matrix, halfway), corners, 1e-9);
    end
end

function testEachSourceIsItsMatrixsNullPoint()
    cleanup = requireGraphics(); %#ok<NASGU>
    g = tiltedScan(800);
    drawn = linesOf(g, 'View', 3);
    for k = 1:3
        assertClose(g.matrices(:, :, k) * [drawn.path(k, :), 1]', zeros(3, 1), 1e-8);
    end
    assertClose(drawn.source, drawn.path(3, :), 1e-9);
    assertEqual(get(get(gca(), 'Title'), 'String'), 'View 3 of 3, at 200 degrees');
end

function testTheBoxHoldsTheVoxelsOfAGridOrAnImage()
    cleanup = requireGraphics(); %#ok<NASGU>
    [g, ~, voxels] = tiltedScan(800);
    vol = setfield(rmfield(voxels, 'size'), 'data', zeros(voxels.size));
    for given = {voxels, vol}
        drawn = linesOf(g, [], given{1});
        assertClose([min(drawn.volume); max(drawn.volume)], [-6.5 -31 3.5; 23.5 9 33.5], 1e-9);
    end
    assertClose(drawn.firstVoxel, [-5 -30 4], 1e-9);
    assert(~isfield(drawn, 'panel'));
end

function testAxesAreLabelledAndToScale()
    cleanup = requireGraphics(); %#ok<NASGU>
    ax = lumex.ct.showGeometry(lumex.ct.geometry(0, 0, 0), lumex.ct.grid([5 1], 1));
    assertEqual(get(ax, 'DataAspectRatio'), [1 1 1]);
    for label = {'x (mm)', 'y (mm)', 'z (mm)', 'u', 'v'}
        assert(isscalar(findall(ax, 'String', label{1})), 'No label %s.', label{1});
    end
end

function testBadArgumentsDrawNothing()
    cleanup = requireGraphics(); %#ok<NASGU>
    [g, panel, voxels] = tiltedScan(800);
    prefix = 'lumex:ct:showGeometry:';
    assertRefusals(@(varargin) lumex.ct.showGeometry(g, panel, varargin{:}), prefix, {
        'View', 4, 'badValue'
        'View', 1.5, 'badValue'
        'Direction', [0 91], 'badValue'
        'Direction', [NaN 0], 'badValue'
        'Parent', 0.5, 'badValue'});
    assertError(@() lumex.ct.showGeometry(), [prefix 'missingArgument']);
    assertError(@() lumex.ct.showGeometry(panel, g), [prefix 'missingField'], 'angles');
    assertError(@() lumex.ct.showGeometry(setfield(g, 'sid', [1; 2])), [prefix 'badSize'], 'g.sid');
    assertError(@() lumex.ct.showGeometry(g, voxels, panel), [prefix 'badSize'], 'panel.size');
    assertError(@() lumex.ct.showGeometry(g, panel, panel), [prefix 'badSize'], 'grid.size');
    assertError(@() lumex.ct.showGeometry(g, [40 30]), [prefix 'badClass'], 'panel');
    assert(isempty(findall(gcf(), 'Type', 'axes')));
end

function testTheFunctionGridDoesNotHideTheHosts()
    cleanup = requireGraphics(); %#ok<NASGU>
    lumex.ct.grid([2 3], 1);
    plot(1:3);
    grid on
    assertEqual(char(get(gca(), 'XGrid')), 'on');
end
