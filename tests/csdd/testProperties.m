function tests = testProperties()
%TESTPROPERTIES Laws that hold on random shapes with random options; the runner fixes the seed.
    tests = localfunctions;
end

function [shape, sigmas, orders, padding, poles] = randomProblem()
    paddings = {'replicate', 'symmetric', 'zero'};
    rank = randi([2 4]);
    shape = ceil(8000 .^ (rand(1, rank) / rank));
    sigmas = 0.3 * 40 .^ rand(1, rank) .* (rand(1, rank) > 0.2);
    orders = randi([0 2], 1, rank) .* (sigmas > 0) .* (rand(1, rank) > 0.5);
    padding = paddings{randi(3)};
    poles = 2 * randi([2 3]);
end

function [shape, sigmas, orders, gaussian] = randomFilter(device)
    [shape, sigmas, orders, padding, poles] = randomProblem();
    gaussian = @(X) lumex.csdd.gaussian(X, sigmas, 'Order', orders, 'Padding', padding, ...
        'Poles', poles, 'Device', device);
end

function testGaussianMatchesDirectSums(device)
    for trial = 1:60
        [shape, sigmas, orders, padding, poles] = randomProblem();
        assertGaussian(device, single(randn(shape)), sigmas, orders, padding, poles);
    end
end

function testGaussianIsLinear(device)
    for trial = 1:15
        [shape, sigmas, orders, gaussian] = randomFilter(device);
        A = rand(shape);
        B = rand(shape);
        assertClose(gaussian(2 * A - 3 * B), 2 * gaussian(A) - 3 * gaussian(B), ...
            filterTolerance(5, 'double', sigmas, orders));
    end
end

function testFlipsChangeTheSignOfOddDerivatives(device)
    for trial = 1:15
        [shape, sigmas, orders, gaussian] = randomFilter(device);
        X = randn(shape);
        dim = randi(numel(shape));
        assertClose(flip(gaussian(flip(X, dim)), dim), (-1)^orders(dim) * gaussian(X), ...
            filterTolerance(X, 'double', sigmas, orders));
    end
end

function testConstantsSurviveSmoothingAndHaveNoDerivative(device)
    paddings = {'replicate', 'symmetric'};
    for trial = 1:20
        [shape, sigmas, orders, ~, poles] = randomProblem();
        X = repmat(single(100 * randn()), shape);
        Y = lumex.csdd.gaussian(X, sigmas, 'Order', orders, 'Padding', paddings{randi(2)}, ...
            'Poles', poles, 'Device', device);
        assertClose(Y, X * ~any(orders), filterTolerance(X, 'single', sigmas, orders));
    end
end

function testRecursiveFilterWithRandomPoles(device)
    pair = @() 0.95 * rand() * exp([1i, -1i] * pi * rand());
    for trial = 1:15
        feedback = [poly([pair(), pair()]); poly([pair(), pair()])];
        c = [real(feedback(1, 2:5)), randn(1, 4), real(feedback(2, 2:5)), randn(1, 4)];
        X = randn(randi(90), randi(90), randi(2));
        expected = referenceRecursiveFilter(X, c, c([9:16, 1:8]));
        assertClose(lumex.csdd.recursiveFilter(X, c, c([9:16, 1:8]), 'Device', device), ...
            expected, 1e-9 * max(abs(expected(:))));
    end
end

function testScoreIgnoresOrientationBrightnessAndInversion(device)
    for trial = 1:8
        I = uint8(randi([0 200], randi(70), randi(70)));
        sigma = 0.7 * 20^rand();
        score = @(A) lumex.csdd.score(A, sigma, 'Device', device);
        S = score(I);
        tolerance = scoreTolerance('single');
        assertClose(score(I')', S, tolerance, 'transposed');
        assertClose(rot90(score(rot90(I, 2)), 2), S, tolerance, 'turned');
        assertClose(score(I + 2 * randi(27)), S, tolerance, 'brighter');
        assertClose(score(255 - I), S, tolerance, 'inverted');
    end
end

function testScoreIsTheScaledLegacyCall(device)
    for trial = 1:5
        I = randi([0 255], randi([2 50]), randi([2 50]));
        sigma = 0.7 * 10^rand();
        E = dericheCSDEMD(I, lumex.csdd.coefficients(sigma, 0), ...
            lumex.csdd.coefficients(sigma, 2), 'Device', device);
        S = lumex.csdd.score(I, sigma, 'Range', [0 255], 'Device', device);
        assertClose(exp(1) * sigma^2 * E, S, 1e-9 * max(S(:)));
    end
end
