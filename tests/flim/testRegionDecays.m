function tests = testRegionDecays()
%TESTREGIONDECAYS Summed decays of labelled regions.
    tests = localfunctions;
end

function assertSums(device, counts, labels, tolerance)
    d = lumex.flim.regionDecays(dataSet(counts), labels, 'Device', device);
    pixel = find(labels(:));
    membership = sparse(double(labels(pixel)), pixel, 1, double(max(labels(:))), numel(labels));
    expected = full(membership * reshape(double(counts), numel(labels), []));
    assertEqual(class(d.counts), 'double');
    assertClose(d.counts, permute(expected, [1 3 2]), tolerance, class(counts));
end

function testEveryClassOfCountsAndLabels(device)
    % Long runs of one label, single pixels, and a label without pixels.
    labels = [kron([1 0; 5 2], ones(19, 3)), randi([0 3], 38, 5)];
    for name = [integerClasses(), {'single', 'double'}]
        assertSums(device, cast(randi([0 127], 38, 11, 7), name{1}), cast(labels, name{1}), 0);
    end
    assertSums(device, randn(38, 11, 7), labels, 1e-12);
    assertSums(device, rand(38, 11, 7) > 0.5, labels > 1, 0);
end

function testSumsDoNotWrap(device)
    assertSums(device, repmat(intmax('uint32'), [41 3 2]), ones(41, 3), 0);
end

function testOtherFieldsStayAndNanIsLeftOut(device)
    d = dataSet(cat(3, [1 NaN 4], [8 16 Inf]), 0.1, NaN);
    d.note = 'kept';
    pooled = lumex.flim.regionDecays(d, [1 1 1], 'Device', device);
    d.counts = cat(3, 5, 24);
    assertEqual(pooled, d);
end

function testNoRegionsAndOneDecay(device)
    pool = @(counts, labels) getfield( ...
        lumex.flim.regionDecays(dataSet(counts), labels, 'Device', device), 'counts');
    assertEqual(pool(ones(2, 3, 4), zeros(2, 3)), zeros(0, 1, 4));
    assertEqual(pool(ones(2, 3, 4), false(2, 3)), zeros(1, 1, 4));
    assertEqual(pool(ones(0, 3, 4), zeros(0, 3)), zeros(0, 1, 4));
    assertEqual(pool([3 4 5], 2), cat(3, [0; 3], [0; 4], [0; 5]));
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    counts = randi(9000, 201, 131, 37, 'uint16');
    assertSums(device, counts, randi([0 3000], 201, 131), 0);
    assertSums(device, counts, [zeros(201, 100), randi(2, 201, 31)], 0);
end

function testBadLabels()
    d = dataSet(ones(1, 2, 4));
    for label = [-1 1.5 NaN Inf 2^20 + 1]
        assertError(@() lumex.flim.regionDecays(d, [1 label]), ...
            'lumex:flim:regionDecays:badValue', 'labels', '1048576');
    end
    assertError(@() lumex.flim.regionDecays(d, [1; 1]), 'lumex:flim:regionDecays:badSize', '2x1');
end
