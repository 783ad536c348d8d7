function tests = testOrientations()
%TESTORIENTATIONS Grids of orientations, point groups, and the distance between orientations.
    tests = localfunctions;
end

function q = quaternions(eulers)
    [half, total, difference] = deal(eulers(:, 2) / 2, (eulers(:, 1) + eulers(:, 3)) / 2, ...
                                     (eulers(:, 3) - eulers(:, 1)) / 2);
    q = [cosd(half) .* cosd(total), sind(half) .* sind(difference), ...
         sind(half) .* cosd(difference), cosd(half) .* sind(total)];
end

function v = directions(eulers)
    v = [sind(eulers(:, 2)) .* [cosd(eulers(:, 1)), sind(eulers(:, 1))], cosd(eulers(:, 2))];
end

function A = matrixOf(euler)
    Rz = @(a) [cosd(a) sind(a) 0; -sind(a) cosd(a) 0; 0 0 1];
    b = euler(2);
    A = Rz(euler(3)) * [cosd(b) 0 -sind(b); 0 1 0; sind(b) 0 cosd(b)] * Rz(euler(1));
end

function euler = anglesOf(A)
    euler = [atan2d(A(3, 2), A(3, 1)), acosd(A(3, 3)), atan2d(A(2, 3), -A(1, 3))];
end

function names = groups()
    names = {'C1', 'C5', 'D2', 'D3', 'D4', 'T', 'O', 'I1', 'I2', 'I3', 'I4'};
end

function operators = relionOperators(group)
    eulers = [0 0 0];
    if ~strcmp(group, 'C1')
        eulers = [eulers; fixture(group, 'relionPeers.txt')];
    end
    operators = cellfun(@matrixOf, num2cell(eulers, 2), 'UniformOutput', false);
end

function testTheDefaultGridIsLeopardsWithoutItsRepeats()
% torch-so3 0.6.0 has 6602 views: rounding adds rot = 360 to the rings at tilts of 25 and 155.
    eulers = lumex.cryoem.orientations(2.5, 1.5);
    assertEqual(size(eulers), [(6602 - 2) * 240, 3]);
    assertEqual(eulers(1:241, :), [zeros(240, 2), (0:1.5:359)'; 0 2.5 0]);
    views = eulers(1:240:end, :);
    assertEqual(unique(views(:, 2)), (0:2.5:180)');
    assertClose(views(views(:, 2) == 25, 1), (0:60)' * 360 / 61, 1e-12);
    assertEqual(size(unique(views, 'rows'), 1), 6600);
end

function testPsiHasAnEvenCountWhereTheStepAllows()
    for row = [1.5 240; 7 52; 11 34; 0.1 3600; 360 / 14, 14; 72 5; 120 3; 200 2; 360 1; 1e9 1]'
        psi = (0:row(2) - 1)' * 360 / row(2);
        expected = [0 * psi, 0 * psi, psi; 0 * psi, 180 + 0 * psi, psi];
        assertClose(lumex.cryoem.orientations(180, row(1)), expected, 1e-12, num2str(row(1)));
    end
    assertEqual(lumex.cryoem.orientations(1e300, 360, 'Symmetry', 'I'), ...
                lumex.cryoem.orientations(180, 360, 'Symmetry', 'I'));
end

function testEveryViewIsNearAMateOfTheGrid()
    for group = groups()
        operators = relionOperators(group{1});
        for step = [7 + 8 * rand(), 15 + 30 * rand(1, 2), 45 + 135 * rand(1, 2)]
            views = directions(lumex.cryoem.orientations(step, 360, 'Symmetry', group{1}));
            mates = cell2mat(cellfun(@(G) views * G, operators, 'UniformOutput', false));
            farthest = acosd(min(max(directions(uniformEulers(1500)) * mates', [], 2)));
            assert(farthest <= 0.8 * step, '%s: %g for a step of %g', group{1}, farthest, step);
        end
    end
end

function testEveryRotationIsWithinThePromisedDistance()
    for group = [groups(), {'C2', 'C17', 'D1', 'D7'}]
        steps = 20 + 20 * rand(1, 2);
        eulers = lumex.cryoem.orientations(steps(1), steps(2), 'Symmetry', group{1});
        for probe = uniformEulers(10)'
            nearest = min(lumex.cryoem.angularDistance(probe', eulers, 'Symmetry', group{1}));
            assert(nearest <= hypot(0.8 * steps(1), 0.5 * steps(2)), group{1});
        end
    end
end

function testSymmetryDividesTheCount()
    for group = groups()
        count = size(lumex.cryoem.orientations(2.5, 360, 'Symmetry', group{1}), 1);
        excess = count * numel(relionOperators(group{1})) / 6600;
        assert(excess >= 1 && excess < 1.2, '%s has %g times its share', group{1}, excess);
    end
end

function testDistanceIsTheAngleBetweenQuaternions()
    [a, b] = deal(uniformEulers(200), 3 * uniformEulers(200) - 400);
    expected = 2 * acosd(abs(sum(quaternions(a) .* quaternions(b), 2)));
    assertClose(lumex.cryoem.angularDistance(a, b), expected, 1e-9);
    expected = 2 * acosd(abs(quaternions(b) * quaternions(a(1, :))'));
    assertClose(lumex.cryoem.angularDistance(a(1, :), b), expected, 1e-9);
    assertClose(lumex.cryoem.angularDistance(b, a(1, :)), expected, 1e-9);
    assertEqual(lumex.cryoem.angularDistance(zeros(0, 3), [1 2 3]), zeros(0, 1));
end

function testDistanceIsAccurateAtItsEndsAndAtThePoles()
    a = [10 20 30; 10 20 30; 10 0 30; 10 180 30];
    b = [10, 20 + 1e-9, 30; 10, 20, 210 - 1e-9; 25 0 15; 25 180 45];
    assertClose(lumex.cryoem.angularDistance(a, b), [1e-9; 180 - 1e-9; 0; 0], 1e-12);
end

function testGroupsAreThoseOfRelion()
    for group = groups()
        operators = relionOperators(group{1});
        pose = [23 71 310];
        mates = cell2mat(cellfun(@(G) anglesOf(matrixOf(pose) * G), operators, ...
                                 'UniformOutput', false));
        others = [mates; uniformEulers(100)];
        expected = 2 * acosd(min(1, max(abs(quaternions(others) * quaternions(mates)'), [], 2)));
        d = lumex.cryoem.angularDistance(pose, others, 'Symmetry', lower(group{1}));
        assertClose(d, expected, 5e-3, group{1});
    end
    assertEqual(lumex.cryoem.orientations(9, 90, 'Symmetry', 'i'), ...
                lumex.cryoem.orientations(9, 90, 'Symmetry', 'I2'));
end

function testMatesProjectAlike()
    map = blobMap(17);
    map = map + permute(map, [2 3 1]) + permute(map, [3 1 2]);
    poses = [23 71 310; anglesOf(matrixOf([23 71 310]) * [0 1 0; 0 0 1; 1 0 0])];
    P = lumex.cryoem.project(map, poses, 'Device', 'cpu');
    assertClose(P(:, :, 1), P(:, :, 2), 1e-6 * max(P(:)));
    assertClose(lumex.cryoem.angularDistance(poses(1, :), poses(2, :), 'Symmetry', 'O'), 0, 1e-9);
end

function testRefusals()
    prefix = 'lumex:cryoem:orientations:';
    for bad = {0, -1, NaN, Inf}
        assertError(@() lumex.cryoem.orientations(bad{1}, 5), [prefix 'badValue'], 'step');
        assertError(@() lumex.cryoem.orientations(5, bad{1}), [prefix 'badValue'], 'inPlaneStep');
    end
    for steps = [0.04 0.03; 1e-300 360; 180 1e-300; 0.3 0.5]'
        assertError(@() lumex.cryoem.orientations(steps(1), steps(2)), [prefix 'tooLarge']);
    end
    assertRefusals(@(varargin) lumex.cryoem.orientations(30, 30, varargin{:}), prefix, {
        'Symmetry', 'C0', 'badValue'
        'Symmetry', 'D', 'badValue'
        'Symmetry', 'C1001', 'badValue'
        'Symmetry', 'C2v', 'badValue'
        'Symmetry', 'I5', 'badValue'
        'Symmetry', '', 'badValue'
        'Symmetry', 4, 'badClass'});

    prefix = 'lumex:cryoem:angularDistance:';
    distance = @lumex.cryoem.angularDistance;
    assertError(@() distance(ones(2, 3), ones(4, 3)), [prefix 'badSize'], 'eulers2', '2 rows');
    assertError(@() distance([1; 2; 3], [1 2 3]), [prefix 'badSize'], 'eulers1');
    assertError(@() distance([1 2 3], [1 NaN 3]), [prefix 'badValue'], 'eulers2');
end
