function tests = testPeers()
%TESTPEERS Phasors against phasorpy, and fits against SciPy's optimiser, on the same noisy decays.
    tests = localfunctions;
end

function values = peer(name)
    values = fixture(name, 'flimPeers.txt');
end

function d = pixelsOf(name)
    d = dataSet(asCube(peer(name)'));
end

function testPhasors(device)
    d = pixelsOf('twoCounts');
    options = {'Harmonics', [1 2 5], 'Device', device};
    [g, s] = lumex.flim.phasor(d, options{:});
    assertClose([g(:, :), s(:, :)], peer('phasor'), 1e-12);
    [g, s] = lumex.flim.phasor(d, options{:}, 'Reference', peer('dye'), 'ReferenceLifetime', 4.2);
    assertClose([g(:, :), s(:, :)], peer('calibratedPhasor'), 1e-12);
end

function testFitsFindTheMostLikelyLifetimes(device)
    names = {'one', 'two', 'three'};
    for n = 1:3
        % Lifetimes, their photons, the background and the deviance.
        best = peer([names{n} 'Fit']);
        for precision = {'single', 'double'}
            r = lumex.flim.fit(pixelsOf([names{n} 'Counts']), 'Components', n, ...
                'IRF', peer('irf'), 'Precision', precision{1}, 'Device', device);
            context = [names{n} ' in ' precision{1}];
            assertEqual(r.status, zeros(size(best, 1), 1, 'uint8'), context);
            excess = (r.tau(:, :) - best(:, 1:n)) ./ r.tauError(:, :);
            assertClose(excess, 0 * best(:, 1:n), 0.05, [context ', tau']);
            photons = best(:, n + 1:2 * n);
            assertClose(r.fraction(:, :), photons ./ sum(photons, 2), 2e-3, context);
            assertClose(r.deviance, best(:, end), 0.01, [context ', deviance']);
        end
    end
end

function testTheGlobalFitIsTheJointOptimum(device)
    best = peer('globalFit');
    own = reshape(best(3:end - 1), 3, [])';
    r = lumex.flim.fit(pixelsOf('twoCounts'), 'Components', 2, 'IRF', peer('irf'), ...
        'Global', true, 'Device', device);
    assertClose((r.tau(:, :) - best(1:2)) ./ r.tauError(:, :), zeros(3, 2), 0.05);
    assertClose(r.fraction(:, :), own(:, 1:2) ./ sum(own(:, 1:2), 2), 5e-4);
    assertClose(sum(r.deviance), best(end), 0.01);
end
