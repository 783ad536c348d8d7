function tests = testLifetime()
%TESTLIFETIME Apparent lifetimes of phasors.
    tests = localfunctions;
end

function testSingleExponentialsGiveTheirLifetimes(device)
    tau = 0.3 + 8 * rand(37, 23, 3);
    harmonics = [1 4 2];
    z = lifetimePhasor(tau .* reshape(harmonics, 1, 1, 3));
    for precision = {'single', 'double'}
        g = cast(real(z), precision{1});
        s = cast(imag(z), precision{1});
        [phase, modulation] = lumex.flim.lifetime(g, s, 80, 'Harmonics', harmonics, ...
            'Device', device);
        assertEqual({class(phase), class(modulation)}, [precision, precision]);
        assertClose(phase, tau, 200 * eps(precision{1}));
        assertClose(modulation, tau, 200 * eps(precision{1}));
    end
end

function testValuesOfPhasorpy(device)
% From phasor_to_apparent_lifetime of phasorpy 0.12.
    [phase, modulation] = lumex.flim.lifetime([0.5 0.3 0.8 -0.1 0 1 0.6], ...
        [0.4 0.45 0.1 0.3 0.3 0 -0.2], 80, 'Device', device);
    assertClose(phase, [1.5915494309189533, 2.9841551829730375, 0.24867959858108643, ...
                        -5.968310365946074, Inf, 0, -0.6631455962162306], 1e-14);
    assertClose(modulation, [2.386515295212954, 3.094072113226756, 1.4598474934100192, ...
                             5.968310365946075, 6.326005804776752, 0, 2.4365525038552374], 1e-14);
end

function testOutsideTheUnitCircleAndNan(device)
    g = [1 + 2e-7, 1.0001, 0.9, NaN, 0.5];
    s = [0, 0, 0.6, 0.3, NaN];
    for precision = {'single', 'double'}
        [phase, modulation] = lumex.flim.lifetime(g, s, 80, 'Precision', precision{1}, ...
            'Device', device);
        assertClose(phase, [0 0 1.3262912 NaN NaN], 1e-6);
        assertEqual(modulation, cast([0 NaN NaN NaN NaN], precision{1}));
    end
end

function testClassesAndEmptyImages(device)
    phase = @(g, s) lumex.flim.lifetime(g, s, 80, 'Device', device);
    expected = phase(single([1 2]), single([3 1]));
    assertEqual(phase(int8([1 2]), uint64([3 1])), expected);
    assertEqual(phase([1 2], single([3 1])), expected);
    assertEqual(phase(zeros(0, 3), zeros(0, 3)), zeros(0, 3));
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    tau = 0.3 + 8 * rand(301, 257, 2);
    z = lifetimePhasor(tau .* cat(3, 1, 2));
    [phase, modulation] = lumex.flim.lifetime(real(z), imag(z), 80, 'Harmonics', [1 2], ...
        'Precision', 'single', 'Device', device);
    assertClose(phase, tau, 3e-5);
    assertClose(modulation, tau, 3e-5);
end

function testBadInput()
    refused = @(reason, text, varargin) assertError(@() lumex.flim.lifetime(varargin{:}), ...
        ['lumex:flim:lifetime:' reason], text);
    refused('badSize', '3x2', ones(2, 3), ones(3, 2), 80);
    refused('noFrequency', 'MHz', 0.5, 0.4, NaN);
    refused('badValue', 'MHz', 0.5, 0.4, 80e6);
    refused('badSize', 'Harmonics', 0.5, 0.4, 80, 'Harmonics', [1 2]);
    refused('badSize', 'Harmonics', 0.5, 0.4, 80, 'Harmonics', []);
    for harmonic = [0 1.5 NaN Inf]
        refused('badValue', 'Harmonics', 0.5, 0.4, 80, 'Harmonics', harmonic);
    end
end
