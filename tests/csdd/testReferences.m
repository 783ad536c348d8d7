function tests = testReferences()
%TESTREFERENCES The suite's own references agree with the peers and with each other.
    tests = localfunctions;
end

function testGaussianMatchesSimpleItk()
    X = patternImage(5, 7);
    for order = 0:2
        assertClose(referenceGaussian(X, [0 1.5], [0 order]), ...
            fixture(sprintf('itkOrder%dAlongX', order)), filterTolerance(X, 'single') / 50);
    end
    assertClose(referenceLaplacian(X, [1.5 1.5]), fixture('itkLaplacian'), ...
        filterTolerance(X, 'single') / 50);
end

function testPaddingsMatchScipy()
    X = patternImage(5, 7);
    for padding = {'replicate', 'symmetric', 'zero'}
        assertClose(referenceGaussian(X, [0.5 0.5], [0 0], padding{1}), ...
            fixture(['scipyNarrow_' padding{1}]), 1e-11, padding{1});
        assertClose(referenceGaussian(X, [1.5 1.5], [0 0], padding{1}, 6), ...
            fixture(['scipyWide_' padding{1}]), 2 * 4.7e-5 * 255, padding{1});
    end
end

function testCoefficientsMatchNumpy()
    expected = fixture('coefficients');
    for order = 0:2
        assertClose(referenceCoefficients(1.5, order), expected(4 + order, :), 1e-13);
        assertClose(referenceCoefficients(20, order), expected(7 + order, :), 1e-13);
    end
end

function testRecursionMatchesNumpyAndDirectSums()
    X = patternImage(5, 7);
    Y = referenceRecursiveFilter(X, referenceCoefficients(1.5, 0), referenceCoefficients(1.5, 1));
    assertClose(Y, fixture('recursiveFilter'), 1e-11);
    assertClose(Y, referenceGaussian(X, [1.5 1.5], [1 0]), 1e-11);
end

function testScoresMatchNumpy()
    I = patternImage(5, 7);
    E = referenceDericheCSDEMD(I, referenceCoefficients(1.5, 0), referenceCoefficients(1.5, 2));
    assertClose(E, fixture('dericheCSDEMD'), 1e-11);
    assertClose(referenceScore(I, 1.5), fixture('scoreGrey'), 1e-11);
    assertClose(referenceScore(patternImage(5, 7, 3), 1.5), fixture('scoreRgb'), 1e-11);
end

function testWassersteinMatchesScipy()
    assertClose(referenceWasserstein(patternImage(37, 37), 19, 19, 3), ...
        fixture('scipyWasserstein'), 1e-10);
    assertClose(referenceWasserstein(discImage(129, 161, 100, 40, 128), 40, 100, 8), 100, 1e-9);
end

function testDetectorFindsTheTopOfAParaboloid()
    sigmas = [2 3 5 6];
    [y, x, sigma] = ndgrid(1:9, 1:13, sigmas);
    S = 50 - (x - 7.25).^2 - 2 * (y - 3.6).^2 - 3 * log(sigma / 3.3).^2;
    [frames, scores] = referenceDetect(S, sigmas);
    assertClose(frames, [7.25; 3.6; 3.3], 1e-12);
    assertEqual(scores, S(4, 7, 2));
    assertEqual(size(referenceDetect(S, sigmas, 5, 1.9)), [3 0]);
end
