function tests = testSeveralPeriods()
%TESTSEVERALPERIODS Windows of 0.2 ns bins that hold more than one 12.5 ns period of 62.5 bins.
    tests = localfunctions;
end

function centres = phases()
% Pulse times in ns. The first and last pulses straddle the window's ends.
    centres = [0, 0.13, 1.5, 6.25, 9.04, 11.6, 12.42];
end

function y = decay(tau, centre, bins)
% One photon a period, under a pulse of 0.5 ns.
    if nargin < 3
        bins = 125;
    end
    y = continuousDecay(tau, bins, 0.2, centre, 0.5);
end

function r = fitOf(device, y, varargin)
    r = lumex.flim.fit(dataSet(y, 0.2), varargin{:}, 'Device', device);
end

function assertFound(r, tau, photons, tolerance, context)
    assertEqual(r.status, uint8(0), context);
    assertRelative(r.tau, tau, tolerance, [context ', tau']);
    assertRelative(r.amplitude, photons * 0.2 ./ tau, tolerance, [context ', amplitude']);
end

function t = meanDelay(tau)
% A photon later than nine tenths of a period is taken for the next pulse's.
    t = tau - 12.5 * exp(-11.25 ./ tau) ./ (1 - exp(-12.5 ./ tau));
end

function testAlignedLinesHaveOnePhasor(device)
    counts = asCube(1e4 * cell2mat(arrayfun(@(c) decay(2.5, c), phases(), 'UniformOutput', false)));
    for method = {'peak', 'edge'}
        [d, shifts] = lumex.flim.align(dataSet(counts, 0.2), 'Method', method{1}, 'Device', device);
        assertEqual(d.counts, referenceAlign(counts, shifts));
        % The peak follows the pulse by about 0.45 ns, and a bin is dated to its start.
        lag = mod(0.2 * shifts + 0.1 - phases()' + 6.25, 12.5) - 6.25;
        assertClose(lag, 0 * lag + 0.45 * strcmp(method{1}, 'peak'), 0.16, method{1});
        z = referencePhasor(d);
        assertClose(angle(z / mean(z)), 0 * lag, 2 * pi * 0.08 * 0.15, method{1});
    end
end

function testCalibratedPhasors(device)
    for centre = phases()
        [g, s] = lumex.flim.phasor(dataSet(asCube(decay([0.5 2.5], centre)), 0.2), ...
            'IRF', decay(0, centre), 'Harmonics', 1:2, 'Device', device);
        assertPhasor(g, s, lifetimePhasor([0.5; 2.5] .* cat(3, 1, 2)), 1e-8);
    end
end

function testEachDelayCountsFromItsOwnPulse(device)
    counts = randi([0 9], 3, 5, 140);
    used = counts(:, :, 1:125);
    for timeZero = [0 3.07 12.44 19.9 -2]
        delays = mod(0.2 * asCube(0:124) - timeZero + 1.25, 12.5) - 1.25;
        for y = {used, counts}
            [t, photons] = lumex.flim.arrivalTime(dataSet(y{1}, 0.2), 'TimeZero', timeZero, ...
                'Device', device);
            assertClose(t, sum(used .* delays, 3) ./ sum(used, 3), 1e-11, num2str(timeZero));
            assertEqual(photons, sum(used, 3));
        end
    end
end

function testArrivalTimesAtEveryPhase(device)
    assertArrivalTimes(device, [125 140]);
end

function testArrivalTimesWhenTheWholePeriodsEndWithinABin(device)
    assertArrivalTimes(device, [100 200]);
end

function assertArrivalTimes(device, windows)
    tau = [0.5; 1.5; 2.5];
    for bins = windows
        for centre = phases()
            d = dataSet(asCube(1e4 * decay(tau, centre, bins)), 0.2);
            context = sprintf('%d bins, pulse at %g', bins, centre);
            t = lumex.flim.arrivalTime(d, 'IRF', decay(0, centre, bins), 'Device', device);
            assertClose(t, meanDelay(tau), 0.2 / 8, [context ', IRF']);
            % The half height comes a little before the pulse's centre.
            t = lumex.flim.arrivalTime(d, 'Device', device);
            assertClose(t, meanDelay(tau) + 0.05, 0.1, [context ', edge']);
        end
    end
end

function testATailFitUsesEveryPulsesTail(device)
    for centre = phases()
        context = sprintf('pulse at %g', centre);
        y = 1e6 * decay(2.5, centre) + 50;
        r = fitOf(device, y, 'TimeZero', centre);
        assertFound(r, 2.5, 1e6, 0.015, context);
        fitted = lumex.flim.curve(r);
        used = ~isnan(fitted);
        assert(nnz(used) > 90, '%s: only %d bins were used.', context, nnz(used));
        assertRelative(fitted(used), y(used), 0.03, [context ', curve']);
        assertRelative(r.photons, sum(y(used)), 1e-12);
        assertFound(fitOf(device, y), 2.5, 1e6, 0.04, [context ', edge']);
    end
end

function testAnIrfThatHoldsEveryPulse(device)
    assertIrfFits(device, [125 250]);
end

function testAnIrfWhoseWindowEndsWithinAPeriod(device)
    assertIrfFits(device, [100 200]);
end

function assertIrfFits(device, windows)
    for bins = windows
        for centre = phases()
            y = 1e6 * decay(2.5, centre, bins) + 50;
            r = fitOf(device, y, 'IRF', decay(0, centre, bins));
            assertFound(r, 2.5, 1e6, 0.01, sprintf('%d bins, pulse at %g', bins, centre));
            assertEqual(r.window, [1 bins]);
        end
    end
end

function testAnIrfThatHoldsOnePulse(device)
    for centre = phases()
        y = 1e6 * decay(2.5, centre) + 50;
        for pulse = centre + [0 12.5]
            distance = abs(mod(0.2 * (0:124)' - pulse + 12.5, 25) - 12.5);
            r = fitOf(device, y, 'IRF', decay(0, centre) .* (distance < 3));
            assertFound(r, 2.5, 1e6, 0.01, sprintf('pulse at %g', pulse));
        end
    end
    assertFound(fitOf(device, 1e6 * decay(2.5, 1.5), 'IRF', decay(0, 1.5, 20)), 2.5, 1e6, 0.01, ...
        'a short vector');
end

function testTwoComponentsAndAGivenShift(device)
% The model takes the IRF as uniform within each bin, which at this width costs up to 6%.
    for centre = phases()
        y = decay([0.8 3], centre + 0.13) * [4e6; 6e6] + 50;
        r = fitOf(device, y, 'IRF', decay(0, centre), 'Components', 2, 'Shift', 0.13);
        assertFound(r, [0.8 3], [4e6 6e6], 0.06, sprintf('pulse at %g', centre));
    end
end

function testTwoComponentsAndAFittedShift(device)
% Bins this wide blur the model's IRF, which even the most likely shift takes up: it is a tenth of
% a bin late, and the short lifetime 13% short.
    for centre = phases()
        y = decay([0.8 3], centre + 0.13) * [4e6; 6e6] + 50;
        r = fitOf(device, y, 'IRF', decay(0, centre), 'Components', 2, 'Shift', 'fit');
        assertClose(r.shift, 0.13, 0.2 / 8);
        assertFound(r, [0.8 3], [4e6 6e6], 0.15, sprintf('pulse at %g', centre));
    end
end

function testAReferenceDye(device)
    for centre = phases()
        r = fitOf(device, 1e6 * decay(2.5, centre) + 50, 'Reference', decay(4, centre), ...
            'ReferenceLifetime', 4);
        assertFound(r, 2.5, 1e6, 0.01, sprintf('pulse at %g', centre));
    end
end

function samples = waveform(tau, centre)
% Photons drawn in continuous time, one in 25 periods, so that few pulses overlap.
    periods = 40000;
    at = floor(photonTimes(periods / 25, tau, centre, 0.5, periods) / 0.2) + 1;
    samples = zeros(62.5 * periods, 1, 'int16');
    samples(min(at + 1, end)) = 400;
    samples(max(at - 1, 1)) = 300;
    samples(at) = 1200;
end

function testFittingACountedWaveform(device)
    count = @(samples) lumex.flim.count(samples, 'Thresholds', [600 1800], 'BinWidth', 0.2, ...
        'Frequency', 80, 'Device', device);
    tau = [1 2.5 1.8];
    for centre = [4.7 12.45]
        d = count([waveform(tau(1), centre), waveform(tau(2), centre), waveform(tau(3), centre)]);
        standards = {{}, {'IRF', 1e5 * decay(0, centre)}, {'IRF', count(waveform(0, centre))}, ...
                     {'Reference', 1e5 * decay(4, centre), 'ReferenceLifetime', 4}};
        for k = 1:numel(standards)
            r = lumex.flim.fit(d, standards{k}{:}, 'Background', 0, 'Device', device);
            assertEqual(r.status, zeros(1, 3, 'uint8'));
            assertRelative(r.tauError, tau ./ sqrt(r.photons), 0.25, sprintf('method %d', k));
            assertClose((r.tau - tau) ./ r.tauError, [0 0 0], 4, sprintf('method %d', k));
        end
    end
end

function testFittingTheToolboxsOwnWaveform(device)
    count = @(tau) lumex.flim.count( ...
        lumex.flim.simulateWaveform(tau * ones(3, 4), 400, 'SamplesPerPixel', 250000), ...
        'Thresholds', [600 1800 3000], 'BinWidth', 0.2, 'Frequency', 80, 'Device', device);
    r = lumex.flim.fit(count(2.5), 'IRF', count(0), 'Global', true, 'Background', 0, ...
        'Device', device);
    assertRelative(r.tau, 2.5, 0.07);
end
