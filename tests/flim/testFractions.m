function tests = testFractions()
%TESTFRACTIONS Unmixing two species from phasors.
    tests = localfunctions;
end

function z = mixture(share, harmonic)
    z = share .* lifetimePhasor(0.4 * harmonic) + (1 - share) .* lifetimePhasor(2.5 * harmonic);
end

function testMixturesGiveTheirSharesUnclamped(device)
    share = 1.4 * rand(19, 31, 2) - 0.2;
    share(7) = NaN;
    z = mixture(share, cat(3, 3, 1));
    unmix = @(varargin) lumex.flim.fractions(real(z), imag(z), 80, varargin{:}, ...
        'Harmonics', [3 1], 'Device', device);
    assertClose(unmix([0.4 2.5]), share, 1e-14);
    assertClose(unmix([2.5; 0.4]), 1 - share, 1e-14);
    inSingle = unmix([0.4 2.5], 'Precision', 'single');
    assertEqual(class(inSingle), 'single');
    assertClose(inSingle, share, 1e-6);
end

function testPurePhasorsAreRowsAndOffsetsAcrossTheLineAreIgnored(device)
    pure = [0.8 0.1; 0.3 0.4];
    share = rand(5, 7);
    across = randn(5, 7) / 10;
    g = 0.3 + 0.5 * share + 0.3 * across;
    s = 0.4 - 0.3 * share + 0.5 * across;
    for frequency = [80 NaN]
        assertClose(lumex.flim.fractions(g, s, frequency, pure, 'Device', device), share, 1e-14);
    end
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    share = rand(401, 257);
    z = mixture(share, 1);
    assertClose(lumex.flim.fractions(real(z), imag(z), 80, [0.4 2.5], 'Device', device), ...
        share, 1e-14);
end

function testBadInput()
    refused = @(reason, text, varargin) assertError( ...
        @() lumex.flim.fractions(0.5, 0.4, varargin{:}), ['lumex:flim:fractions:' reason], text);
    refused('noFrequency', 'MHz', NaN, [1 2]);
    refused('badSize', '1x3', 80, [1 2 3]);
    refused('badValue', '-1', 80, [-1 2]);
    refused('badValue', 'NaN', 80, [0.5 NaN; 0.3 0.4]);
    refused('badValue', 'different', 80, [2 2]);
    refused('badValue', 'different', 80, [0.5 0.4; 0.5 0.4]);
end
