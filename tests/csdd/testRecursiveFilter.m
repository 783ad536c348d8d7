function tests = testRecursiveFilter()
%TESTRECURSIVEFILTER lumex.csdd.recursiveFilter.
    tests = localfunctions;
end

function check(device, X, rowCoeffs, colCoeffs)
    expected = referenceRecursiveFilter(X, rowCoeffs, colCoeffs);
    Y = lumex.csdd.recursiveFilter(X, rowCoeffs, colCoeffs, 'Device', device);
    assertEqual(class(Y), 'double');
    assertClose(Y, expected, 1e-9 * max(abs(expected(:))));
end

function testMatchesNumpy(device)
    Y = lumex.csdd.recursiveFilter(patternImage(5, 7), referenceCoefficients(1.5, 0), ...
        referenceCoefficients(1.5, 1), 'Device', device);
    assertClose(Y, fixture('recursiveFilter'), 1e-10);
end

function testLayoutOfTheTaps(device)
% Without feedback the impulse response spells the taps out.
    c = [0 0 0 0, 1 2 3 4, 0 0 0 0, 5 6 7 8];
    impulse = double((1:11) == 6);
    expected = [0 8 7 6 5 1 2 3 4 0 0];
    assertClose(lumex.csdd.recursiveFilter(impulse, c, [], 'Device', device), expected, 1e-14);
    assertClose(lumex.csdd.recursiveFilter(impulse', [], c, 'Device', device), expected', 1e-14);
end

function testArbitraryCoefficients(device)
    [first, second] = skewedCoefficients();
    X = randn(37, 53);
    check(device, X, first, second);
    check(device, X, second', first');
    check(device, X, first, []);
    check(device, X, [], first);
    check(device, X, [], []);
end

function testRepeatedPoles(device)
    c = [-2, 1.5, -0.5, 0.0625, 1, 0.5, 0, -1, 2, 1.5, 0.5, 0.0625, 0.25, 0, 1, 2];
    check(device, randn(41, 29), c, c);
end

function testGaussianCoefficients(device)
    X = rand(131, 77);
    for sigma = [0.7 4 32]
        for order = 0:2
            check(device, X, referenceCoefficients(sigma, order), referenceCoefficients(sigma, 0));
        end
    end
end

function testEverySize(device)
    [first, second] = skewedCoefficients();
    for n = [1:6, 31:33, 63:65, 255:257, 299:301, 8193]
        check(device, randn(n, 3), first, second);
        check(device, randn(2, n), first, second);
    end
    check(device, randn(1, 1), first, second);
    check(device, randn(100003, 1), first, second);
    check(device, randn(1, 100003), first, second);
end

function testPagesAreFilteredAlike(device)
    [first, second] = skewedCoefficients();
    check(device, randn(9, 14, 3, 2), first, second);
end

function testClasses(device)
    [first, second] = skewedCoefficients();
    for name = [integerClasses(), {'single', 'logical'}]
        X = cast(patternImage(11, 17) - 128, name{1});
        expected = referenceRecursiveFilter(X, first, second);
        scale = max(abs(expected(:)));
        Y = lumex.csdd.recursiveFilter(X, first, second, 'Device', device);
        assertEqual(class(Y), 'single', name{1});
        assertClose(Y, expected, double(eps('single')) * scale, name{1});
        Y = lumex.csdd.recursiveFilter(X, first, second, 'Device', device, 'Precision', 'double');
        assertClose(Y, expected, 1e-9 * scale, name{1});
    end
    Y = lumex.csdd.recursiveFilter(rand(3), first, [], 'Device', device, 'Precision', 'single');
    assertEqual(class(Y), 'single');
end

function testSingleDataIsFilteredInDouble(device)
% In single, the direct form is wrong in the first digit at this sigma.
    c = referenceCoefficients(64, 0);
    X = single(rand(701, 5) > 0.5);
    Y = lumex.csdd.recursiveFilter(X, c, c, 'Device', device);
    assertClose(Y, referenceRecursiveFilter(X, c, c), 2e-7);
end

function testEmptyArrays(device)
    c = skewedCoefficients();
    for shape = {[0 0], [0 5], [4 0], [3 4 0]}
        X = zeros(shape{1});
        assertEqual(lumex.csdd.recursiveFilter(X, c, c, 'Device', device), X);
    end
end

function testUnstableFeedbackIsRefused()
    id = 'lumex:csdd:recursiveFilter:unstable';
    stable = skewedCoefficients();
    % Poles at 1, at -1, at +-i, at 1.1, and at 2 behind a small last coefficient.
    for feedback = [-1 0 0 0; 1 0 0 0; 0 1 0 0; -1.1 0 0 0; -2.1 0.2 0 0]'
        for place = [0 8]
            c = stable;
            c(place + (1:4)) = feedback;
            assertError(@() lumex.csdd.recursiveFilter(ones(4), c, stable), id, 'rowCoeffs');
            assertError(@() lumex.csdd.recursiveFilter(ones(4), stable, c), id, 'colCoeffs');
        end
    end
end

function testBadInput()
    id = 'lumex:csdd:recursiveFilter:';
    c = skewedCoefficients();
    run = @(varargin) lumex.csdd.recursiveFilter(ones(4), varargin{:});
    assertError(@() run(c(1:15), c), [id 'badSize'], 'rowCoeffs', '16');
    assertError(@() run(c, [c 0]), [id 'badSize'], 'colCoeffs', '16');
    assertError(@() run(c, [c(1:15) NaN]), [id 'badValue'], 'colCoeffs');
    assertError(@() run([c(1:4) Inf c(6:16)], c), [id 'badValue'], 'rowCoeffs');
    assertError(@() run(c * 1i, c), [id 'badClass'], 'rowCoeffs');
    assertError(@() run(c, num2cell(c)), [id 'badClass'], 'colCoeffs');
    assertError(@() run(c), [id 'missingArgument'], 'colCoeffs');
end
