function tests = testLineIntegrals()
%TESTLINEINTEGRALS From counts, with flat and dark fields, to finite line integrals.
    tests = localfunctions;
end

function [p, clamped] = byDefinition(counts, flat, dark, least)
    [flat, dark] = deal(mean(double(flat), 3), mean(double(dark), 3));
    share = (double(counts) - dark) ./ (flat - dark);
    isValid = share >= least & isfinite(share) & flat > dark;
    share(~isValid) = least;
    [p, clamped] = deal(-log(share), nnz(~isValid));
end

function testCountsAtAndBelowDark(device)
    [p, clamped] = lumex.ct.lineIntegrals([100 10 5], 100, 10, 'Device', device);
    assertClose(p, [0, -log(1e-6), -log(1e-6)], 1e-14);
    assertEqual([1 / p(1), clamped], [Inf 2]);
end

function testNothingComesOutThatIsNotFinite(device)
    counts = [NaN Inf -Inf 50 50 5 50 50 50 200];
    flat = [100 100 100 10 4 4 NaN Inf 100 100];
    dark = [10 10 10 10 10 10 10 10 NaN 10];
    for precision = {'single', 'double'}
        [p, clamped] = lumex.ct.lineIntegrals(counts, flat, dark, 'Floor', 0.01, ...
            'Precision', precision{1}, 'Device', device);
        assertClose(p, [log(100) * ones(1, 9), -log(19 / 9)], 1e-6);
        assertEqual(clamped, 9);
    end
end

function testEveryClassAndShapeOfField(device)
    for kind = [integerClasses(), {'single', 'double'}]
        sides = [randi(70), randi(40), randi(50)];
        counts = cast(randi(127, sides), kind{1});
        shapes = {[1 1], sides(1:2), [sides(1:2), 4], [sides(1), 1], [1, sides(2), 2], [1 1 2]};
        for trial = 1:numel(shapes)
            flat = cast(100 + randi(27, shapes{trial}), kind{1});
            dark = uint8(randi(9, shapes{randi(end)}));
            [expected, count] = byDefinition(counts, flat, dark, 1e-6);
            [p, clamped] = lumex.ct.lineIntegrals(counts, flat, dark, 'Device', device);
            assertEqual(isa(p, 'double'), strcmp(kind{1}, 'double'));
            assertClose(p, expected, 2e-6, kind{1});
            assertEqual(clamped, count, kind{1});
            p = lumex.ct.lineIntegrals(counts, flat, dark, 'Precision', 'double', 'Device', device);
            assertClose(p, expected, 1e-14, kind{1});
        end
    end
end

function testTheWholeRangeOfTransmissions(device)
    share = [10.^(60 * rand(1, 5000) - 30), 1 + 1e-3 * randn(1, 500)];
    p = lumex.ct.lineIntegrals(share, 1, 'Floor', 1e-30, 'Device', device);
    assert(all(abs(p + log(share)) <= 6e-16 * abs(p)));
    p = lumex.ct.lineIntegrals(single(share), 1, 'Floor', 1e-30, 'Device', device);
    assert(all(abs(double(p) + log(double(single(share)))) <= 3e-7 * abs(p)));
end

function testImagesStayImages(device)
    counts = struct('data', uint16(randi(900, 5, 4, 3)), 'spacing', [2 3], 'origin', [-4 7]);
    flat = setfield(counts, 'data', 1000 + rand(5, 4, 2));
    proj = lumex.ct.lineIntegrals(counts, flat, 'Device', device);
    assertEqual([proj.spacing, proj.origin], [2 3 1 -4 7 0]);
    assertClose(proj.data, byDefinition(counts.data, flat.data, 0, 1e-6), 1e-6);
    assertEqual(lumex.ct.lineIntegrals(counts.data, flat, 0, 'Device', device), proj.data);
end

function testEmptyCounts(device)
    [p, clamped] = lumex.ct.lineIntegrals(zeros(3, 2, 0, 'uint8'), ones(3, 2), 'Device', device);
    assertEqual(p, zeros(3, 2, 0, 'single'));
    assertEqual(clamped, 0);
    assertEqual(lumex.ct.lineIntegrals([], 1, 'Device', device), []);
end

function testSplitMemory(device)
    inputs = {uint16(randi(999, 61, 47, 150)), 900 + rand(61, 47), 5 * rand(61, 47)};
    [whole, count] = lumex.ct.lineIntegrals(inputs{:}, 'Device', device);
    setenv('LUMEX_GPU_MEMORY', '1');
    [p, clamped] = lumex.ct.lineIntegrals(inputs{:}, 'Device', device);
    assertEqual(p, whole);
    assertEqual([clamped, count], nnz(double(inputs{1}) <= inputs{3}) * [1 1]);
end

function testBadInput()
    [prefix, a] = deal('lumex:ct:lineIntegrals:', ones(3, 2, 4));
    assertError(@() lumex.ct.lineIntegrals(a), [prefix 'missingArgument'], 'flat');
    assertError(@() lumex.ct.lineIntegrals(a, ones(2, 3)), [prefix 'badSize'], 'flat', '3x2');
    assertError(@() lumex.ct.lineIntegrals(a, 1, []), [prefix 'badSize'], 'dark');
    assertError(@() lumex.ct.lineIntegrals(a, ones(3, 2, 0)), [prefix 'badSize'], 'flat');
    assertError(@() lumex.ct.lineIntegrals(1i * a, 1), [prefix 'badClass'], 'counts');
    assertError(@() lumex.ct.lineIntegrals(a, struct()), [prefix 'missingField'], 'data');
    assertRefusals(@(varargin) lumex.ct.lineIntegrals(a, 1, varargin{:}), prefix, {
        'Floor', 0, 'badValue'; 'Floor', 2, 'badValue'; 'Floor', NaN, 'badValue'
        'Floor', [1 1], 'badSize'});
end
