function tests = testReferenceModels()
%TESTREFERENCEMODELS The suite's own answers, against worked values and Monte Carlo.
    tests = localfunctions;
end

function assertDrawnFrom(times, binWidth, shares)
    bin = floor(times / binWidth) + 1;
    counts = accumarray(bin(bin <= numel(shares)), 1, size(shares));
    deviance = poissonDeviance(counts, numel(times) * shares);
    assertClose(deviance, numel(shares), 4 * sqrt(2 * numel(shares)), 'deviance');
end

function testTheBinnedModelGivesTheWorkedValues()
    assertClose(referenceDecay([0 1 2 1 0 0 0 0], 1.25, 12.5, 4)', ...
        [.027715 .055569 .143044 .203553 .180726 .132222 .096736 .070773], 5e-7);
end

function testTheBinnedModelMatchesMonteCarlo()
    count = 400000;
    excited = 1.25 * (randi(2, count, 1) + randi(2, count, 1) - 1 + rand(count, 1));
    assertDrawnFrom(mod(excited - 4 * log(rand(count, 1)), 12.5), 1.25, ...
        referenceDecay([0 1 2 1 0 0 0 0], 1.25, 12.5, 4));
end

function testTheContinuousModelMatchesMonteCarlo()
    for centre = [0.05 7.3]
        assertDrawnFrom(photonTimes(400000, 2.5, centre, 0.4, 2), 0.2, ...
            continuousDecay(2.5, 125, 0.2, centre, 0.4) / 2);
    end
end

function testPoissonDrawsHaveTheirMeanAndVariance()
    expected = [0.3 4 900];
    counts = reshape(double(poissonImage(expected, 200, 200)), [], 3);
    assertClose((mean(counts) - expected) ./ sqrt(expected / 40000), zeros(1, 3), 4);
    assertRelative(var(counts), expected, 0.05);
end

function testTheBoundOfAnIdealDecayIsTauOverRootPhotons()
    model = @(p) p(2) * -diff(exp(-(0:0.02:30)' / p(1)));
    assertRelative(cramerRao(model, [2 2500]), [2 / 50, 50], 1e-3);
end

function testCountingAWorkedExample()
    samples = int16([9 0 5 5 0 3, 9 9 0 0 4 5]');
    assertEqual(referenceCount(reshape(samples, 6, 2), [5 9], 3), ...
        uint32(cat(3, [2 2], [0 0], [1 1])));
    for fold = [7 8]
        counts = uint32(randi([0 40], 2, 3, fold));
        assertEqual(referenceCount(samplesHolding(counts, 0.2), 500:1000:15500, fold), counts);
    end
end
