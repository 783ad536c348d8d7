function tests = testRegionStatistics()
%TESTREGIONSTATISTICS Statistics of labelled regions.
    tests = localfunctions;
end

function row = rowOf(stats, label, plane)
    names = {'pixels', 'weight', 'mean', 'sd', 'median', 'min', 'max'};
    row = cellfun(@(name) stats.(name)(label, plane), names);
end

function testEqualWeightsGiveTheUsualStatistics()
    values = randn(23, 17, 2, 'single');
    values(rand(size(values)) < 0.2) = NaN;
    labels = randi([0 9], 23, 17, 'uint8');
    plain = lumex.flim.regionStatistics(values, labels);
    weighted = lumex.flim.regionStatistics(values, labels, 'Weights', 0.1 * ones(23, 17));
    assertEqual(plain.label, (1:9)');
    for plane = 1:2
        image = double(values(:, :, plane));
        for label = 1:9
            x = image(labels == label & ~isnan(image));
            usual = [mean(x), std(x), median(x), min(x), max(x)];
            assertClose(rowOf(plain, label, plane), [numel(x) * [1 1], usual], 1e-13);
            assertClose(rowOf(weighted, label, plane), [numel(x) * [1 0.1], usual], 1e-13);
        end
    end
end

function testWholeWeightsActAsRepeats()
    values = rand(7, 9);
    weights = randi(4, 7, 9);
    labels = reshape(mod(0:62, 12) + 1, 7, 9);
    stats = lumex.flim.regionStatistics(values, labels, 'Weights', uint16(weights));
    for label = 1:12
        x = repelem(values(labels == label), weights(labels == label));
        assertClose([stats.weight(label), stats.mean(label), stats.median(label)], ...
            [numel(x), mean(x), median(x)], 1e-14);
    end
end

function testOmittedPixelsAndEmptyRegions()
    stats = lumex.flim.regionStatistics([1 5 99 -99 7 NaN], [1 1 1 1 3 4], ...
        'Weights', [3 1 0 NaN 2 1]);
    assertClose(rowOf(stats, 1, 1), [2 4 2 sqrt(8) 1 1 5], 1e-15);
    assertEqual(rowOf(stats, 3, 1), [1 2 7 0 7 7 7]);
    assertEqual([rowOf(stats, 2, 1); rowOf(stats, 4, 1)], [zeros(2), NaN(2, 5)]);
end

function testMasksAndNoRegions()
    stats = lumex.flim.regionStatistics([1 2 6], [true false true]);
    assertEqual([stats.label, stats.mean], [1 3.5]);
    stats = lumex.flim.regionStatistics(ones(2, 3, 2), zeros(2, 3));
    assertEqual({stats.label, stats.sd}, {zeros(0, 1), zeros(0, 2)});
    stats = lumex.flim.regionStatistics([], []);
    assertEqual(stats.mean, zeros(0, 1));
end

function testALargeOffsetLeavesTheSpread()
    stats = lumex.flim.regionStatistics(1e9 + [1 2 3], [1 1 1]);
    assertEqual(stats.sd, 1);
end

function testBadInput()
    refused = @(reason, text, varargin) assertError( ...
        @() lumex.flim.regionStatistics(varargin{:}), ...
        ['lumex:flim:regionStatistics:' reason], text);
    refused('badSize', 'labels', ones(2, 3), ones(3, 2));
    refused('badSize', 'values', ones(2, 3, 2, 2), ones(2, 3));
    refused('badSize', 'Weights', ones(2, 3), ones(2, 3), 'Weights', 1);
    refused('badValue', 'Weights', 1, 1, 'Weights', -1);
    refused('badValue', 'Weights', 1, 1, 'Weights', Inf);
    for label = [-1 0.5 NaN 1e12]
        refused('badValue', 'labels', 1, label);
    end
end
