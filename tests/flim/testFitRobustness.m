function tests = testFitRobustness()
%TESTFITROBUSTNESS Fits with the flaws of real recordings: noisy dyes, dark counts, dead bins.
    tests = localfunctions;
end

function y = decay(tau, centre)
% One photon a period, in 256 bins.
    if nargin < 2
        centre = 1.5;
    end
    y = continuousDecay(tau, 256, 12.5 / 256, centre, 0.3);
end

function r = fitOf(device, y, varargin)
    r = lumex.flim.fit(dataSet(y), varargin{:}, 'Device', device);
end

function testANoisyDyeServesForBriefAndLongDecays(device)
    for dye = [1e5 1e6; 0.04 0.012]
        reference = poissonImage(dye(1) * decay(4), 1, 1);
        for tau = [0.4 1 2.5]
            r = fitOf(device, poissonImage(2000 * decay(tau), 19, 21), 'Reference', reference, ...
                'ReferenceLifetime', 4);
            assertEqual(r.status, zeros(19, 21, 'uint8'));
            assertRelative(mean(r.tau(:)), tau, dye(2), sprintf('%g ns, %g photons', tau, dye(1)));
        end
    end
end

function testADyeThatRisesFromNothingWithinABin(device)
% A 50 ns period leaves nothing of the pulse before.
    curves = referenceDecay([0 0 0 0.85 0.15, zeros(1, 251)]', 50 / 256, 50, [0.5 2.5 4]);
    d = dataSet(curves(:, 1:2) * [1e6; 1e6], 50 / 256, 20);
    r = lumex.flim.fit(d, 'Reference', round(3e5 * curves(:, 3)), 'ReferenceLifetime', 4, ...
        'Components', 2, 'Device', device);
    assertRelative(r.tau, [0.5 2.5], 0.01);
end

function testDarkCountsUnderAnIrfAreRemoved(device)
    irf = decay(0);
    for floorShare = [0.001 0.01]
        r = fitOf(device, 1e6 * decay(2.5) + 3, 'IRF', irf + floorShare * max(irf));
        assertRelative([r.tau, r.amplitude], [2.5, 1e6 * 12.5 / 256 / 2.5], 1e-3);
    end
end

function testDeadBinsMayHoldStrayCountsAndRollOff(device)
    y = 5e6 * decay(2.5) + 600;
    y([1:13, 242:256]) = 0;
    y([14 239:241]) = y([14 239:241]) .* [0.4; 0.7; 0.4; 0.1];
    y([3 250 256]) = [1 2 1];
    r = fitOf(device, y, 'IRF', decay(0));
    assertEqual(r.window, [15 238]);
    assertRelative(r.tau, 2.5, 1e-3);
    tail = fitOf(device, y);
    assertRelative(tail.tau, 2.5, 2e-3);
end

function testDimDecaysHaveDeadBinsToo(device)
    expected = 3000 * decay(4);
    expected(225:256) = 0;
    for trial = 1:10
        r = fitOf(device, poissonImage(expected, 1, 1));
        assertClose(r.window(2), 222, 2);
    end
end

function testADecayThatDiesAwayHasNoDeadBins(device)
    for tau = [0.05 0.2 0.6]
        for photons = [300 3e4]
            r = fitOf(device, poissonImage(photons * decay(tau), 1, 1), 'IRF', decay(0));
            assertEqual(r.window, [1 256], sprintf('%g ns, %g photons', tau, photons));
        end
    end
end

function testOnlySomePeriodsOfTheWindowWereRecorded(device)
    for layout = [25 50 50; 12.5 12.5 25]
        width = layout(1) / 1024;
        y = 1e6 * continuousDecay([0 2.5 4], 1024, width, 1, 0.3);
        y((0:1023) * width >= layout(2), :) = 0;
        for standard = {{'IRF', y(:, 1)}, {'Reference', y(:, 3), 'ReferenceLifetime', 4}}
            r = lumex.flim.fit(dataSet(y(:, 2), width), standard{1}{:}, 'Device', device);
            assertRelative([r.tau, r.amplitude], [2.5, 1e6 * width / 2.5], 2e-3, mat2str(layout));
        end
    end
end

function testASecondPulseAtTheEndOfTheWindow(device)
    for centre = [2.2 2.5 2.75]
        y = continuousDecay([0 0.4 2.5], 256, 15 / 256, centre, 0.2);
        r = lumex.flim.fit(dataSet(y(:, 2:3) * [5e5; 5e5], 15 / 256), 'IRF', y(:, 1), ...
            'Components', 2, 'Device', device);
        assertRelative(r.tau, [0.4 2.5], 0.015, num2str(centre));
    end
end

function testATailFitOfSeveralPulsesAsksForTheFrequency(device)
    for centre = [0.05 2 9 11.5]
        d = dataSet(1e4 * continuousDecay(2.5, 125, 0.2, centre, 0.25) + 0.2, 0.2, NaN);
        assertError(@() lumex.flim.fit(d, 'Device', device), 'lumex:flim:fit:noFrequency', ...
            'several pulses');
        r = lumex.flim.fit(d, 'Window', round(centre / 0.2) + [5 55], 'Device', device);
        assertRelative(r.tau, 2.5, 1e-3);
    end
end

function testMaskedPixelsDoNotChooseTheTail(device)
    counts = asCube([decay([0.4 2.5], 3) * [5e5; 5e5], 1e9 * decay(1, 1)]);
    r = fitOf(device, counts, 'Components', 2, 'Mask', [true; false]);
    assertRelative(r.tau(1, :), [0.4 2.5], 0.01);
end

function testAShiftCannotBeFittedWithoutTheRise(device)
    fit = @(window) fitOf(device, 1e6 * decay(2.5), 'IRF', decay(0), 'Shift', 'fit', ...
        'Window', window);
    assertError(@() fit([40 256]), 'lumex:flim:fit:badValue', 'Shift', 'Window');
    r = fit([20 256]);
    assertClose(r.shift, 0, 2e-3);
end

function testAGlobalFitOfFewDimPixels(device)
    r = fitOf(device, poissonImage(50 * decay(2.5), 40, 41), 'IRF', decay(0), 'Global', true);
    assertClose((r.tau(1) - 2.5) / r.tauError(1), 0, 3);
end

function testABinWidthInPicosecondsIsRefused()
    d = dataSet(decay(2.5), 48.8);
    assertError(@() lumex.flim.fit(d, 'IRF', decay(0)), 'lumex:flim:fit:badValue', ...
        'binWidth', 'ns');
end

function testOneOfSeveralPulsesIsNoDeadEnd(device)
    for centre = [0.3 2 5 9.1]
        y = 1e6 * continuousDecay([0 0.3 0.5 1 1.7 2.5], 125, 0.2, centre, 0.25);
        fit = @(k, varargin) lumex.flim.fit(dataSet(y(:, k), 0.2), varargin{:}, 'Device', device);
        for k = 2:5
            r = fit(k, 'IRF', y(:, 1));
            assertEqual(r.window, [1 125], sprintf('decay %d at %g', k, centre));
        end
        r = fit(6, 'Reference', y(:, 5), 'ReferenceLifetime', 1.7);
        assertRelative(r.tau, 2.5, 2e-3);
    end
end

function testDeadBinsThatEndJustBeforeThePulse(device)
    for dead = [22 26 29]
        y = 1e6 * decay(4);
        y(1:dead) = 0;
        r = fitOf(device, y, 'IRF', decay(0));
        assertRelative(r.tau, 4, 2e-3, num2str(dead));
    end
end

function testTheTailOfASparseDecay(device)
    for centre = [3.5 8]
        expected = 1e4 * continuousDecay(4, 4096, 12.5 / 4096, centre, 0.2);
        for trial = 1:5
            r = fitOf(device, poissonImage(expected, 1, 1));
            assertClose((r.tau - 4) / r.tauError, 0, 4);
        end
    end
end

function testALatePulseAsksForTheFrequency(device)
    y = 1e6 * decay(2.5, 11.5);
    assertError(@() lumex.flim.fit(dataSet(y, 12.5 / 256, NaN), 'Device', device), ...
        'lumex:flim:fit:noFrequency', 'late');
    r = fitOf(device, y);
    assertRelative(r.tau, 2.5, 1e-3);
end

function testErrorsStayHonestForLongLifetimes(device)
% The background then often ends at its bound.
    r = fitOf(device, poissonImage(1000 * decay(7), 20, 21), 'IRF', decay(0));
    assert(all(r.tau(:) - 7 < 4 * r.tauError(:)));
end
