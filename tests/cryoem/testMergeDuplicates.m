function tests = testMergeDuplicates()
%TESTMERGEDUPLICATES Dropping picks that are close in both position and rotation.
    tests = localfunctions;
end

function p = picks(rows)
    p = cell2struct(num2cell(rows, 1), {'x', 'y', 'rot', 'tilt', 'psi', 'score'}, 2);
end

function kept = keptRows(varargin)
    [~, kept] = lumex.cryoem.mergeDuplicates(varargin{:});
end

function testBothPositionAndRotationMustBeClose()
    p = picks([50 80 10 60 0 8; 53 84 10 60 357 9; 53 84 100 60 357 7; 90 80 10 60 0 6]);
    assertEqual(keptRows(p, 5, 3), [2; 3; 4]);
    assertEqual(keptRows(p, 4.9, 3), (1:4)');
    assertEqual(keptRows(p, 5, 2.9), (1:4)');
    assertEqual(keptRows(p, 5, 180), [2; 4]);
    assertEqual(keptRows(p, Inf, 3), [2; 3]);
    assertEqual(keptRows(p, 5, 3, 'Symmetry', 'C4'), [2; 4]);
    p.z = -p.score;
    assertEqual(keptRows(p, 5, 3, 'Statistic', 'z'), [1; 3; 4]);
end

function testADroppedPickDropsNoOther()
    p = picks([10 5 1 2 3 9; 14 5 1 2 3 8; 18 5 1 2 3 7; 18 5 1 2 3 7]);
    assertEqual(keptRows(p, 5, 0), [1; 3]);
    assertEqual(keptRows(p, 0, 0), [1; 2; 3]);
end

function testRandomListsAgainstAllPairs()
    for trial = 1:8
        rows = [40 * rand(80, 2) - 20, uniformEulers(80), randi(20, 80, 1)];
        [distance, angle] = deal(15 * rand(), 60 + 120 * rand());
        [~, order] = sort(-rows(:, 6));
        kept = zeros(0, 1);
        for k = order'
            isNear = hypot(rows(kept, 1) - rows(k, 1), rows(kept, 2) - rows(k, 2)) <= distance;
            if ~any(lumex.cryoem.angularDistance(rows(k, 3:5), rows(kept(isNear), 3:5)) <= angle)
                kept = [kept; k]; %#ok<AGROW>
            end
        end
        assertEqual(lumex.cryoem.mergeDuplicates(picks(rows), distance, angle), ...
                    picks(rows(sort(kept), :)));
    end
end

function testOtherFieldsComeAlong()
    p = picks([1 1 0 0 0 5; 1 2 0 0 0 6; 30 1 0 0 0 4]);
    [p.name, p.pair, p.row, p.note] = deal({'a'; 'b'; 'c'}, int8([1 2; 3 4; 5 6]), 7:9, 'abc');
    q = lumex.cryoem.mergeDuplicates(p, 2, 2);
    assertEqual({q.name, q.pair, q.row, q.note}, {{'b'; 'c'}, int8([3 4; 5 6]), 8:9, 'abc'});
    for count = 0:1
        p = setfield(picks(ones(count, 6)), 'note', 'abc');
        assertEqual(lumex.cryoem.mergeDuplicates(p, 2, 2), p);
    end
end

function testRefusals()
    [p, prefix] = deal(picks(ones(3, 6)), 'lumex:cryoem:mergeDuplicates:');
    assertRefusals(@(name, value) keptRows(setfield(p, name, value), 2, 2), prefix, {
        'tilt', [1; 2], 'badSize'
        'score', [1; NaN; 2], 'badValue'
        'psi', {1; 2; 3}, 'badClass'});
    assertError(@() keptRows(p, -1, 2), [prefix 'badValue'], 'distance');
    assertError(@() keptRows(p, 1, NaN), [prefix 'badValue'], 'angle');
    assertError(@() keptRows(p, 1, 2, 'Statistic', 'z'), [prefix 'missingField'], 'field z');
    assertError(@() keptRows(ones(3, 6), 1, 2), [prefix 'badClass'], 'p must');
end
