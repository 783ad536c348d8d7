function tests = testDetect()
%TESTDETECT lumex.csdd.detect.
    tests = localfunctions;
end

function check(device, I, S, sigmas, threshold, edgeRatio)
% S is the reference score of I. Double keeps rounding from deciding what is a peak.
    [expectedFrames, expectedScores] = referenceDetect(S, sigmas, threshold, edgeRatio);
    assert(numel(expectedScores) >= 2, 'The test image has too few regions.');
    [frames, scores] = lumex.csdd.detect(I, 'Sigmas', sigmas, 'Threshold', threshold, ...
        'EdgeRatio', edgeRatio, 'Precision', 'double', 'Device', device);
    assertRegions(frames, scores, expectedFrames, expectedScores, 'double');
end

function testDiscIsOneRegion(device)
    I = discImage(129, 161, 100, 40, 128);
    images = {I, I', fliplr(I), flipud(I)};
    centres = [100 40; 40 100; 62 40; 100 90];
    for k = 1:4
        [frames, scores] = lumex.csdd.detect(images{k}, 'Device', device);
        assertClose(frames, [centres(k, :)'; 8.17], 0.005);
        assertClose(scores, 100.513, 5e-4 + scoreTolerance('single'));
        assertEqual({class(frames), class(scores)}, {'single', 'single'});
    end
end

function testOneSigmaGivesSpatialMaxima(device)
    frames = lumex.csdd.detect(discImage(129, 161, 100, 40, 128), 'Sigmas', 8, 'Device', device);
    assertClose(frames(:, 1), [100; 40; 8], 0.005);
    I = blobImage(47, 59);
    check(device, I, referenceScore(I, 3), 3, 5, 10);
end

function testDefaults(device)
    I = blobImage(53, 71);
    sigmas = 2 * 2.^((0:12) / 3);
    [expectedFrames, expectedScores] = referenceDetect(referenceScore(I, sigmas), sigmas);
    assert(numel(expectedScores) >= 2, 'The test image has too few regions.');
    [frames, scores] = lumex.csdd.detect(double(I) / 255, 'Device', device);
    assertEqual({class(frames), class(scores)}, {'double', 'double'});
    assertRegions(frames, scores, expectedFrames, expectedScores, 'double');
end

function testRgb(device)
    I = blobImage(43, 57, 3);
    sigmas = [2 2.8 3.92 5.488];
    check(device, I, referenceScore(I, sigmas), sigmas, 5, 10);
end

function testUnevenSigmas(device)
    I = blobImage(61, 49);
    sigmas = [1 2 2.5 5 6];
    check(device, I, referenceScore(I, sigmas), sigmas, 5, 10);
end

function testSingleFindsThePeaksOfItsOwnScore(device)
    sigmas = 1.5 * 1.4.^(0:5);
    for shape = [299 67 1; 65 257 3]'
        I = blobImage(shape(1), shape(2), shape(3));
        S = lumex.csdd.score(I, sigmas, 'Device', device);
        [expectedFrames, expectedScores] = referenceDetect(S, sigmas);
        [frames, scores] = lumex.csdd.detect(I, 'Sigmas', sigmas, 'Device', device);
        assertRegions(frames, scores, expectedFrames, expectedScores, 'single');
    end
end

function testManyRegions(device)
% Noise at the smallest scale has nearly as many peaks as an image can hold.
    I = uint8(60 * randi(4, 301, 403) + randi(6, 301, 403));
    S = lumex.csdd.score(I, 0.7, 'Precision', 'double', 'Device', device);
    [expectedFrames, expectedScores] = referenceDetect(S, 0.7, 0, Inf);
    assert(numel(expectedScores) > 4096, 'The test image has too few regions.');
    [frames, scores] = lumex.csdd.detect(I, 'Sigmas', 0.7, 'Threshold', 0, 'EdgeRatio', Inf, ...
        'Precision', 'double', 'Device', device);
    assertClose(scores, expectedScores, scoreTolerance('double'));
    assertClose(frames, expectedFrames, 1e-6);
end

function testThresholdAndEdgeRatio(device)
    I = blobImage(67, 83);
    sigmas = 1.5 * 1.4.^(0:4);
    S = referenceScore(I, sigmas);
    [~, scores] = referenceDetect(S, sigmas);
    check(device, I, S, sigmas, mean(scores(3:4)), 10);
    for edgeRatio = [2 4 Inf]
        check(device, I, S, sigmas, 0, edgeRatio);
    end
end

function testRidgesAreDroppedUnlessAskedFor(device)
    I = uint8(100 + 100 * exp(-((1:121) - 61).^2 / 1800 - ((1:41)' - 21).^2 / 18));
    onRidge = @(frames) any(all(abs(frames(1:2, :) - [61; 21]) < 1, 1));
    detect = @(varargin) lumex.csdd.detect(I, 'Sigmas', 3, 'Device', device, varargin{:});
    assert(~onRidge(detect()));
    assert(onRidge(detect('EdgeRatio', Inf)));
end

function testMaxRegionsKeepsTheStrongest(device)
    I = blobImage(67, 83);
    detect = @(varargin) lumex.csdd.detect(I, 'Sigmas', [2 3 4 6], 'Device', device, varargin{:});
    [everyFrame, everyScore] = detect();
    assert(numel(everyScore) > 3, 'The test image has too few regions.');
    for limit = [1 3 1e6 Inf]
        [frames, scores] = detect('MaxRegions', limit);
        kept = 1:min(limit, numel(everyScore));
        assertEqual(frames, everyFrame(:, kept));
        assertEqual(scores, everyScore(kept));
    end
end

function testRange(device)
    I = blobImage(41, 55);
    options = {'Sigmas', [2 3 4 6], 'Device', device};
    expected = lumex.csdd.detect(I, options{:});
    assert(~isempty(expected), 'The test image has too few regions.');
    assertEqual(lumex.csdd.detect(single(I), 'Range', [0 255], options{:}), expected);
    assertEqual(lumex.csdd.detect(257 * uint16(I), options{:}), expected);
    assertError(@() lumex.csdd.detect(double(I), options{:}), ...
        'lumex:csdd:detect:outOfRange', 'Range');
    assertError(@() lumex.csdd.detect(NaN(9), options{:}), 'lumex:csdd:detect:outOfRange', 'Range');
end

function testTiedPeaksGiveOneRegion(device)
    for centre = [40.5 30.5; 40.5 30; 40 30.5; 32.5 32.5]'
        for precision = {'single', 'double'}
            frames = lumex.csdd.detect(discImage(60, 80, centre(1), centre(2), 50), ...
                'Precision', precision{1}, 'Device', device);
            assertClose(frames(1:2, :), centre, 0.01, precision{1});
        end
    end
end

function testAPlateauGivesNoCrowdOfRegions(device)
% Every row is the same, so the score ties all along the bar.
    I = repmat(uint8(100 + 100 * (abs((1:45) - 23) <= 3)), 37, 1);
    assertEqual(size(lumex.csdd.detect(I, 'Precision', 'double', 'Device', device)), [3 0]);
end

function testFlipsAndTransposesMoveTheRegions(device)
    I = blobImage(51, 70);
    detect = @(A) lumex.csdd.detect(A, 'Sigmas', [1.5 2 3 4 6], 'Precision', 'double', ...
        'Device', device);
    [original, strengths] = detect(I);
    assert(numel(strengths) >= 2, 'The test image has too few regions.');
    moves = {fliplr(I), [71; 0; 0] + [-1; 1; 1] .* original
             flipud(I), [0; 52; 0] + [1; -1; 1] .* original
             I', original([2 1 3], :)};
    for k = 1:3
        [frames, scores] = detect(moves{k, 1});
        assertRegions(frames, scores, moves{k, 2}, strengths, 'double');
    end
end

function testTheRimAndTheEndScalesAreLeftOut(device)
    spot = @(x, y) lumex.csdd.detect(discImage(11, 14, x, y, 0), 'Sigmas', 0.7, ...
        'Threshold', 50, 'Device', device);
    for centre = [3 3; 12 9]'
        assertClose(spot(centre(1), centre(2)), [centre; 0.7], 0.01);
    end
    for centre = [2 5; 13 5; 6 2; 6 10]'
        assertEqual(size(spot(centre(1), centre(2))), [3 0], mat2str(centre'));
    end
    I = discImage(65, 81, 40, 30, 128);
    for sigmas = [4 6 8; 8 10 12]'
        frames = lumex.csdd.detect(I, 'Sigmas', sigmas, 'Threshold', 80, 'Device', device);
        assertEqual(size(frames), [3 0]);
    end
end

function testNoRegions(device)
    for I = {zeros(100), ones(20, 30, 3), rand(4, 50), rand(50, 4), 0.5, [], zeros(0, 7, 3)}
        [frames, scores] = lumex.csdd.detect(I{1}, 'Device', device);
        assertEqual(frames, zeros(3, 0));
        assertEqual(scores, zeros(1, 0));
    end
end

function testBadInput()
    id = 'lumex:csdd:detect:';
    run = @(varargin) lumex.csdd.detect(rand(9, 8), varargin{:});
    for sigmas = {[2 4], [4 3 2], [2 2 3], [0.5 1 2], [2 NaN 4]}
        assertError(@() run('Sigmas', sigmas{1}), [id 'badValue'], 'Sigmas');
    end
    assertError(@() run('Threshold', NaN), [id 'badValue'], 'Threshold');
    assertError(@() run('Threshold', [1 2]), [id 'badSize'], 'Threshold');
    for edgeRatio = [0 -1 NaN]
        assertError(@() run('EdgeRatio', edgeRatio), [id 'badValue'], 'EdgeRatio');
    end
    for limit = [-1 2.5 NaN]
        assertError(@() run('MaxRegions', limit), [id 'badValue'], 'MaxRegions');
    end
    assertError(@() run('Range', [1 0]), [id 'badValue'], 'Range');
    assertError(@() lumex.csdd.detect(rand(9, 8, 2)), [id 'badSize']);
end
