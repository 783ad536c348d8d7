function tests = testGaussian()
%TESTGAUSSIAN lumex.csdd.gaussian: values, options and classes. Shapes have a file of their own.
    tests = localfunctions;
end

function testMatchesSimpleItk(device)
    X = patternImage(5, 7);
    % SimpleITK returns single.
    tolerance = 5e-5;
    assertClose(lumex.csdd.gaussian(X, 1.5, 'Device', device), fixture('itkSmooth'), tolerance);
    for order = 0:2
        Y = lumex.csdd.gaussian(X, [0 1.5], 'Order', [0 order], 'Device', device);
        assertClose(Y, fixture(sprintf('itkOrder%dAlongX', order)), tolerance);
    end
end

function testMatchesScipy(device)
    X = patternImage(5, 7);
    for padding = {'replicate', 'symmetric', 'zero'}
        options = {'Padding', padding{1}, 'Device', device};
        assertClose(lumex.csdd.gaussian(X, 0.5, options{:}), ...
            fixture(['scipyNarrow_' padding{1}]), filterTolerance(X, 'double'), padding{1});
        assertClose(lumex.csdd.gaussian(X, 1.5, 'Poles', 6, options{:}), ...
            fixture(['scipyWide_' padding{1}]), 2 * 4.7e-5 * 255, padding{1});
    end
end

function testImpulseResponseIsNearTheTrueGaussian(device)
    t = (-200:200)' / 10;
    curves = [t.^0, -t / 10, (t.^2 - 1) / 100] .* exp(-t.^2 / 2) / (10 * sqrt(2 * pi));
    % The fits' errors, as a share of the peak, rounded up. Rows are four and six poles.
    bounds = [3e-3 4.1e-3 1.6e-2; 4.8e-5 8.3e-5 3.1e-4];
    for poles = [4 6]
        for order = 0:2
            h = lumex.csdd.gaussian(double(t == 0), 10, 'Order', order, 'Poles', poles, ...
                'Device', device);
            expected = curves(:, order + 1);
            assertClose(h, expected, bounds(poles / 2 - 1, order + 1) * max(abs(expected)), ...
                mat2str([poles order]));
        end
    end
end

function testEveryOrderPaddingAndPoleCount(device)
    X = single(randn(21, 35));
    [down, across] = ndgrid(0:2);
    for padding = {'replicate', 'symmetric', 'zero'}
        for poles = [4 6]
            for orders = [down(:), across(:)]'
                assertGaussian(device, X, [1.7 3.1], orders', padding{1}, poles);
            end
        end
    end
end

function testEverySigma(device)
% Random 0/1 lines, on which the direct form diverges in single at the larger sigmas.
    X = single(rand(1203, 2) > 0.5);
    X(400:800, 2) = 1;
    for sigma = [0.3 0.5 0.69 0.7 0.99 1 2 8 32 64 128 250]
        for poles = [4 6]
            for order = 0:2
                assertGaussian(device, X, [sigma 0], [order 0], 'replicate', poles);
            end
        end
    end
end

function testSigmaFarBeyondTheImage(device)
    X = single(rand(13, 22));
    for padding = {'replicate', 'symmetric', 'zero'}
        for order = 0:2
            assertGaussian(device, X, [40 250], [0 order], padding{1}, 4);
            assertGaussian(device, X, [250 40], [order 0], padding{1}, 6);
        end
    end
end

function testLargestSigma(device)
    X = rand(1, 101);
    % The poles are within 1e-4 of 1, which costs that factor of the precision.
    assertClose(lumex.csdd.gaussian(X, [0 10000], 'Device', device), ...
        referenceGaussian(X, [0 10000]), 1e5 * eps);
end

function testSmallSigmaUsesTheSampledKernel(device)
    for padding = {'replicate', 'symmetric', 'zero'}
        for order = 0:2
            assertGaussian(device, single(randn(17, 12)), [0.3 0.6], [order, 2 - order], ...
                padding{1}, 4);
            assertGaussian(device, single(randn(3, 14)), [0.9 4], [order 0], padding{1}, 6);
            assertGaussian(device, single(randn(14, 2)), [4 0.5], [1 order], padding{1}, 4);
        end
    end
end

function testVanishingSigmaGivesFiniteDifferences(device)
% The sampled Gaussian underflows beside its centre, so normalising it naively is 0 / 0.
    x = randn(1, 9);
    kernels = [0 1 0; 0.5 0 -0.5; 1 -2 1];
    for sigma = [0.05 1e-3 1e-200]
        for order = 0:2
            assertClose(lumex.csdd.gaussian(x, sigma, 'Order', order, 'Device', device), ...
                conv(x([1 1:9 9]), kernels(order + 1, :), 'valid'), 1e-12, mat2str([sigma order]));
        end
    end
end

function testZeroSigmaSkipsItsDimension(device)
    X = randn(19, 26);
    assertEqual(lumex.csdd.gaussian(X, 0, 'Device', device), X);
    assertEqual(lumex.csdd.gaussian(X, [0 0], 'Padding', 'zero', 'Device', device), X);
    X(:, [1:6, 8:end]) = 0;
    Y = lumex.csdd.gaussian(X, [2 0], 'Device', device);
    assertEqual(Y(:, [1:6, 8:end]), zeros(19, 25));
    assertClose(Y(:, 7), referenceGaussian(X(:, 7), 2), filterTolerance(X, 'double'));
end

function testXIsTheColumnIndex(device)
    I = repmat(1:121, 31, 1);
    dx = lumex.csdd.gaussian(I, 2, 'Order', [0 1], 'Device', device);
    dy = lumex.csdd.gaussian(I, 2, 'Order', [1 0], 'Device', device);
    dxx = lumex.csdd.gaussian(I.^2 / 2, 2, 'Order', [0 2], 'Device', device);
    assertClose(dx(:, 51:71), ones(31, 21), 1e-10);
    assertClose(dy, zeros(31, 121), 1e-10);
    assertClose(dxx(:, 51:71), ones(31, 21), 1e-8);
end

function testScalarOrder(device)
    X = randn(15, 22);
    x = X(1, :);
    for order = 1:2
        options = {'Order', order, 'Device', device};
        assertClose(lumex.csdd.gaussian(X, 2, options{:}), ...
            referenceGaussian(X, [2 2], [order order]), 1e-12);
        assertClose(lumex.csdd.gaussian(X, [0 2], options{:}), ...
            referenceGaussian(X, [0 2], [0 order]), 1e-12);
        alongItsLength = referenceGaussian(x, [0 2], [0 order]);
        assertClose(lumex.csdd.gaussian(x, 2, options{:}), alongItsLength, 1e-12);
        assertClose(lumex.csdd.gaussian(x', 2, options{:}), alongItsLength', 1e-12);
    end
end

function testCornerImpulse(device)
    X = zeros(300);
    X(1, 1) = 1;
    Y = lumex.csdd.gaussian(X, 50, 'Device', device);
    assertClose(Y(1, 1), 0.254017, 5e-7);
    Y = lumex.csdd.gaussian(X, 50, 'Padding', 'symmetric', 'Device', device);
    assertClose(sum(Y(:)), 1, 1e-9);
end

function testNegativeTailsSaturateIntegers(device)
    step = [zeros(1, 50), 255 * ones(1, 50)];
    Y = lumex.csdd.gaussian(step, 5, 'Device', device);
    assertClose([min(Y) max(Y)], [-0.2725 255.2725], 5e-5);
    assertEqual(lumex.csdd.gaussian(uint8(step), 5, 'Device', device), uint8(Y));
end

function testSmoothedIntegersKeepTheirClass(device)
    for name = integerClasses()
        limits = double([intmin(name{1}), intmax(name{1})]);
        X = cast(limits(1) + diff(limits) * [zeros(9, 30), ones(9, 30), rand(9, 21)], name{1});
        exact = referenceGaussian(X, [2 3]);
        assert(min(exact(:)) < limits(1) && max(exact(:)) > limits(2));
        precision = 'single';
        if limits(2) > 65535
            precision = 'double';
        end
        Y = lumex.csdd.gaussian(X, [2 3], 'Device', device);
        assertEqual(class(Y), name{1});
        assertClose(Y, min(max(exact, limits(1)), limits(2)), ...
            0.5 + filterTolerance(X, precision), name{1});
    end
end

function testOtherResultClasses(device)
    for name = [integerClasses(), {'logical', 'single', 'double'}]
        X = cast(max(patternImage(11, 18) - 128, -100) .* (rand(11, 18) > 0.3), name{1});
        for precision = {'single', 'double'}
            Y = lumex.csdd.gaussian(X, 2, 'Precision', precision{1}, 'Device', device);
            assertEqual(class(Y), precision{1}, name{1});
            assertClose(Y, referenceGaussian(X, [2 2]), filterTolerance(X, precision{1}), name{1});
        end
        Y = lumex.csdd.gaussian(X, 2, 'Order', [0 1], 'Device', device);
        assertEqual(isa(Y, 'single'), ~isa(X, 'double'), name{1});
        assertClose(Y, referenceGaussian(X, [2 2], [0 1]), ...
            filterTolerance(X, class(Y), [2 2], [0 1]), name{1});
    end
    assertEqual(class(lumex.csdd.gaussian(true(3), 2, 'Device', device)), 'single');
end

function testNonFiniteValuesSpreadAlongFilteredDimensions(device)
    X = ones(9);
    X(5, 5) = NaN;
    assertEqual(lumex.csdd.gaussian(X, 2, 'Device', device), NaN(9));
    for value = [NaN Inf]
        X = ones(301, 523, 2, 'single');
        X(7, 500, 2) = value;
        bad = ~isfinite(X);
        spoilt = @(sigma) ~isfinite(lumex.csdd.gaussian(X, sigma, 'Device', device));
        assertEqual(spoilt([2 0]), repmat(any(bad, 1), 301, 1));
        assertEqual(spoilt([0 2]), repmat(any(bad, 2), 1, 523));
        assertEqual(spoilt(2), cat(3, false(301, 523), true(301, 523)));
    end
end

function testOmitNaNKeepsAConstant(device)
    X = ones(9);
    X(5, 5) = NaN;
    assertClose(lumex.csdd.gaussian(X, 2, 'OmitNaN', true, 'Device', device), X, 1e-12);
    assertEqual(lumex.csdd.gaussian(NaN(3, 4), 2, 'OmitNaN', true, 'Device', device), NaN(3, 4));
end

function testOmitNaNIsANormalisedConvolution(device)
    X = single(rand(19, 27, 4));
    missing = rand(size(X)) < 0.2;
    X(missing) = 0;
    holed = X;
    holed(missing) = NaN;
    for padding = {'replicate', 'symmetric', 'zero'}
        for sigmas = {[2 3], [0.5 0 1.5]}
            smooth = @(A) referenceGaussian(A, sigmas{1}, 0 * sigmas{1}, padding{1}, 6);
            % Weighing what is missing, not what is valid, makes padded zeros count as valid.
            expected = smooth(X) ./ (1 - smooth(missing));
            expected(missing) = NaN;
            for precision = {'single', 'double'}
                Y = lumex.csdd.gaussian(cast(holed, precision{1}), sigmas{1}, 'OmitNaN', true, ...
                    'Padding', padding{1}, 'Device', device);
                assertClose(Y, expected, filterTolerance(X, precision{1}), padding{1});
            end
        end
    end
end

function testOmitNaNOnIntegers(device)
    X = uint8(patternImage(12, 7));
    Y = lumex.csdd.gaussian(X, 2, 'OmitNaN', true, 'Device', device);
    assertEqual(class(Y), 'uint8');
    assertClose(Y, referenceGaussian(X, [2 2], [0 0], 'replicate', 6), ...
        0.5 + filterTolerance(X, 'single'));
end

function testExtremeMagnitudes(device)
    X = single(rand(33, 20));
    assertGaussian(device, X * 1e30, [3 20], [0 0], 'replicate', 4);
    assertGaussian(device, X * 1e-25, [3 20], [0 0], 'replicate', 4);
end

function testDenormalsStillWorkAfterACall(device)
% An impulse's tail decays into denormals; flushing them must not outlast the call.
    y = lumex.csdd.gaussian(single((1:2000) == 1), 1, 'Device', device);
    assertClose(y(100:end), zeros(1, 1901), 1e-6);
    tiny = realmin('single') / 4;
    assertEqual(typecast(tiny * 2, 'uint32'), uint32(2^22));
end

function testBadInput()
    id = 'lumex:csdd:gaussian:';
    run = @(varargin) lumex.csdd.gaussian(ones(4, 5), varargin{:});
    for sigma = {-1, NaN, Inf, 10001, [2 -1], [NaN 2]}
        assertError(@() run(sigma{1}), [id 'badValue'], 'sigma');
    end
    assertError(@() run([]), [id 'badSize'], 'sigma');
    assertError(@() run(ones(2)), [id 'badSize'], 'sigma');
    assertError(@() run({2}), [id 'badClass'], 'sigma');
    assertError(@() run(2i), [id 'badClass'], 'sigma');
    assertError(@() run(), [id 'missingArgument'], 'sigma');
    for order = {3, -1, 0.5, NaN, [0 3]}
        assertError(@() run(2, 'Order', order{1}), [id 'badValue'], 'Order');
    end
    assertError(@() run(2, 'Order', [0 1 0]), [id 'badSize'], 'Order');
    assertError(@() run([2 0], 'Order', [0 1]), [id 'badValue'], 'Order');
    assertError(@() run(2, 'Padding', 'circular'), [id 'badValue'], ...
        'Padding', 'circular', 'replicate', 'symmetric', 'zero');
    assertError(@() run(2, 'Poles', 5), [id 'badValue'], 'Poles', '4', '5', '6');
    assertError(@() run(2, 'OmitNaN', 'yes'), [id 'badClass'], 'OmitNaN');
    assertError(@() run(2, 'OmitNaN', true, 'Order', 1), [id 'badValue'], 'OmitNaN');
    assertError(@() run(2, 'Precision', 'half'), [id 'badValue'], 'Precision', 'half', 'single');
end

function testOmitNaNStaysWithinTheValidValues(device)
% Here the fit's negative tail nearly cancels the lone sample's own weight.
    X = NaN(600);
    X(:, 1:100) = 1;
    X(300, 340) = 0;
    Y = lumex.csdd.gaussian(X, 50, 'OmitNaN', true, 'Device', device);
    assertClose(Y(300, 340), 0.013, 0.014);
end

function testSkippingEveryDimensionChangesNothing(device)
    X = int64(2)^60 + int64([1 2; 3 5]);
    assertEqual(lumex.csdd.gaussian(X, 0, 'Device', device), X);
end
