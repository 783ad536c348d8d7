function tests = testImages()
%TESTIMAGES lumex.flim.images: a waveform's whole frame in one call.
    tests = localfunctions;
end

function r = imagesOf(device, counts, binWidth, varargin)
    [samples, options] = samplesHolding(counts, binWidth);
    r = lumex.flim.images(samples, options{:}, varargin{:}, 'Device', device);
end

function counts = dyeLines(tau, centres)
% One pixel a line, with 125 bins of 0.2 ns. Each line's pulse comes at its own time.
    counts = zeros(numel(centres), 1, 125);
    for row = 1:numel(centres)
        counts(row, 1, :) = round(2e4 * continuousDecay(tau, 125, 0.2, centres(row), 0.3));
    end
end

function assertImages(r, counts, binWidth, timeZero, n)
% Holds every image against direct sums, for lines whose time zero is given.
    w = 2 * pi * 0.08;
    delays = asCube(0:size(counts, 3) - 1) * binWidth - timeZero;
    photons = referenceBin(sum(counts, 3), n);
    moments = sum(counts .* exp(1i * w * delays), 3);
    sums = referenceBin(moments, n);
    z = complex(real(sums) ./ photons, imag(sums) ./ photons);
    assertClose(r.intensity, sum(counts, 3), 0, 'intensity');
    assertClose(r.photons, photons, 0, 'photons');
    assertEqual(r.valid, photons > 0, 'valid');
    assertPhasor(r.g, r.s, z);
    % The lifetimes have poles, so they are compared as the angle and the radius they stand for.
    tolerance = 1e-11 + 4e-6 * isa(r.g, 'single');
    seen = r.valid & abs(z) > 1e-3 & abs(z) < 0.999;
    offAxis = abs(z(seen)) .* sin(atan(w * double(r.tauPhase(seen))) - angle(z(seen)));
    assertClose(offAxis, 0 * offAxis, tolerance, 'tauPhase');
    assertClose(1 ./ hypot(1, w * double(r.tauModulation(seen))), abs(z(seen)), tolerance);
end

function testPeakAlignmentEqualsTheSeparateSteps(device)
    counts = randi([0 6], 7, 11, 125);
    r = imagesOf(device, counts, 0.2, 'Align', 'peak');
    [aligned, shifts] = referenceAlign(counts);
    assertImages(r, aligned, 0.2, 0, 3);
    assertClose(r.timeZero, 0.2 * shifts, 1e-12);

    [samples, options] = samplesHolding(counts, 0.2);
    d = lumex.flim.count(samples, options{:}, 'Device', device);
    d = lumex.flim.bin(lumex.flim.align(d, 'Device', device), 3, 'Device', device);
    [g, s, photons] = lumex.flim.phasor(d, 'Device', device);
    assertPhasor(r.g, r.s, complex(g, s), 4e-6);
    assertClose(r.photons, photons, 0);
end

function testAnySizeRateAndTimeZero(device)
    precisions = {'single', 'double'};
    for trial = 1:20
        fold = randi([5 140]);
        binWidth = 12.5 * randi(2) / fold;
        counts = randi([0 20], randi(19), randi([2 19]), fold) .* (rand(1, 1, fold) < 0.5);
        timeZero = 20 * rand(size(counts, 1), 1) - 5;
        n = 2 * randi(4) - 1;
        r = imagesOf(device, counts, binWidth, 'Align', timeZero, 'Bin', n, ...
            'Precision', precisions{randi(2)});
        assertImages(r, counts, binWidth, timeZero, n);
        assertEqual(r.timeZero, timeZero);
    end
end

function testNoAlignmentAndOneTimeZero(device)
    counts = randi([0 3], 3, 5, 40);
    r = imagesOf(device, counts, 0.3125, 'Align', 'none');
    assertImages(r, counts, 0.3125, 0, 3);
    assertEqual(r.timeZero, zeros(3, 1));
    assertEqual({class(r.g), class(r.s), class(r.tauPhase), class(r.tauModulation)}, ...
        repmat({'single'}, 1, 4));
    r = imagesOf(device, counts, 0.3125, 'Align', 1.7);
    assertImages(r, counts, 0.3125, 1.7, 3);
    assertEqual(r.timeZero, [1.7; 1.7; 1.7]);
end

function testSumsPass65535(device)
    counts = repmat(cat(3, 3000, 8000, 5000, 0, 100), 3, 9);
    assertImages(imagesOf(device, counts, 2.5, 'Align', 'peak'), counts, 2.5, 2.5, 3);
end

function testTheEdgeFollowsThePulseToAFractionOfABin(device)
    centres = [0, 0.07, 3:0.05:3.2, 9.33, 12.3, 12.45]';
    for tau = [1 2.5 4]
        r = imagesOf(device, dyeLines(tau, centres), 0.2, 'Bin', 1);
        % A bin's photons are dated to its start, half a bin early on average.
        lag = mod(r.timeZero - (centres - 0.1) + 6.25, 12.5) - 6.25;
        assertClose(lag, 0 * lag, 0.07, sprintf('time zero for %g ns', tau));
        assertClose(lag, 0 * lag + mean(lag), 0.02, 'its scatter');
        assertRelative(r.tauPhase, tau, 0.08, 'tauPhase');
        assertRelative(r.tauModulation, tau, 0.03, 'tauModulation');
    end
end

function testAReferenceCalibratesTheLifetimes(device)
    reference = @(centres) dataSet(uint32(dyeLines(4, centres)), 0.2);
    calibrated = @(centres, standard, varargin) imagesOf(device, dyeLines(2.5, centres), 0.2, ...
        'Reference', standard, 'ReferenceLifetime', 4, varargin{:});
    for method = {'none', 1.3}
        r = calibrated([3 3], reference([3 3]), 'Align', method{1});
        assertRelative([r.tauPhase, r.tauModulation], 2.5, 1e-3);
    end
    % Recorded at other delays, so that only the alignment of both makes them comparable.
    r = calibrated([3 5.13 12.4], reference([7.7 1.05]));
    assertRelative([r.tauPhase, r.tauModulation], 2.5, 0.02);
    r = calibrated([3 5 9], reference([7 1]), 'Align', 'peak');
    assertRelative([r.tauPhase, r.tauModulation], 2.5, 0.02);
end

function testDimPixelsAreNaNAndNegativePhasorsAreKept(device)
    counts = zeros(2, 7, 8);
    counts(1, 1, 6) = 3;
    counts(2, 2, 6) = 2;
    r = imagesOf(device, counts, 12.5 / 8, 'Align', 'none');
    assertImages(r, counts, 12.5 / 8, 0, 3);
    assertPhasor(r.g(1), r.s(1), -(1 + 1i) / sqrt(2));
    r = imagesOf(device, counts, 12.5 / 8, 'Align', 'none', 'MinPhotons', 5);
    assertEqual(r.valid, repmat(1:7 <= 2, 2, 1));
    assertEqual(isnan([r.g, r.s, r.tauPhase]), repmat(~r.valid, 1, 3));
    assert(all(isnan(r.tauModulation(~r.valid))));
    assertClose(r.photons, repmat([5 5 2 0 0 0 0], 2, 1), 0);
end

function testADarkLineSpoilsNoNeighbour(device)
    counts = dyeLines(2.5, [3 3 3]);
    counts(2, :, :) = 0;
    r = imagesOf(device, counts, 0.2);
    assertRelative(r.tauPhase, 2.5, 0.08);
    r = imagesOf(device, 0 * counts, 0.2);
    assertEqual(r.valid, false(3, 1));
end

function testTheUint16Encoding(device)
% One pixel in each quadrant, and an empty one. cos and sin of 36 degrees are .80902 and .58779.
    counts = zeros(1, 5, 10);
    counts(sub2ind([1 5 10], [1 1 1 1], 1:4, [2 5 7 10])) = 3;
    r = imagesOf(device, counts, 1.25, 'Align', 'none', 'Bin', 1, 'Encoding', 'uint16');
    assertEqual(r.g, uint16([8090 0 0 8090 0]));
    assertEqual(r.s, uint16([5877 5877 0 0 0]));
    assertEqual(r.valid, logical([1 0 0 0 0]));
end

function testFramesOfARawFile(device)
    samples = uint16(33000 - double(randomSamples([400 5 3 3], 0.1)));
    [file, cleanup] = rawFile(samples); %#ok<ASGLU>
    r = lumex.flim.images(file, 'Size', [400 5 3], 'Class', 'uint16', 'Frames', [1 3], ...
        'Polarity', 'negative', 'Thresholds', 32000, 'BinWidth', 0.3125, 'Frequency', 80, ...
        'Align', 'peak', 'Device', device);
    counts = double(referenceCount(samples(:, :, :, [1 3]), 32000, 40, 'negative'));
    assertImages(r, referenceAlign(counts), 0.3125, 0, 3);
end

function testAnEmptyImage(device)
    r = lumex.flim.images(zeros(125, 0, 3, 'int16'), 'Thresholds', 1, 'BinWidth', 0.2, ...
        'Frequency', 80, 'Device', device);
    assertEqual({size(r.intensity), size(r.g), size(r.valid), size(r.timeZero)}, ...
        {[3 0], [3 0], [3 0], [3 1]});
end

function testBadOptions()
    id = 'lumex:flim:images:';
    images = @(varargin) imagesOf('cpu', ones(3, 2, 10), 1.25, varargin{:});
    assertRefusals(images, id, {
        'Align', 'centre', 'badValue'
        'Align', [1 2], 'badSize'
        'Align', NaN, 'badValue'
        'Bin', 2, 'badValue'
        'Bin', 0, 'badValue'
        'Bin', 257, 'badValue'
        'MinPhotons', -1, 'badValue'
        'Encoding', 'uint8', 'badValue'
        'Frequency', NaN, 'noFrequency'
    });
    assertError(@() images('Reference', dataSet(1:10)), [id 'missingArgument'], ...
        'ReferenceLifetime');
    calibrate = @(reference) images('Reference', reference, 'ReferenceLifetime', 4);
    assertError(@() calibrate(dataSet(zeros(1, 10))), [id 'badValue'], 'reference', 'empty');
    assertError(@() calibrate(dataSet(1:10, 1.25, 40)), [id 'badValue'], 'Reference', '40 MHz');
end

function testTimeZeroHardlyDependsOnTheLifetime(device)
    for tau = [0.2 0.5 1 2.5 4]
        r = imagesOf(device, dyeLines(tau, [3 5.13 12.4]), 0.2);
        % A bin is dated to its start.
        assertClose(mod(r.timeZero + 0.1, 12.5), [3; 5.13; 12.4], 0.015, num2str(tau));
    end
end

function testAReferenceThatCannotBeAlignedIsRefused()
    calibrated = @(tau, varargin) imagesOf('cpu', dyeLines(2.5, [3 3]), 0.2, 'Reference', ...
        dataSet(dyeLines(tau, 3), 0.2), 'ReferenceLifetime', tau, varargin{:});
    assertError(@() calibrated(0), 'lumex:flim:images:badValue', 'IRF', 'none');
    assertError(@() calibrated(4, 'Align', [1 2]), 'lumex:flim:images:badValue', 'Align');
    r = calibrated(0, 'Align', 'none');
    assertRelative(r.tauPhase, 2.5, 2e-3);
end
