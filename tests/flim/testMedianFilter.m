function tests = testMedianFilter()
%TESTMEDIANFILTER The median filter that leaves NaN out.
    tests = localfunctions;
end

function X = reference(X, side, passes)
% Stacks the shifted images, and sorts them; sort puts NaN last.
    [rowCount, columnCount, ~] = size(X);
    shifted = @(count, shift) min(max((1:count) + shift, 1), count);
    [down, across] = ndgrid((1:side) - (side + 1) / 2);
    for pass = 1:passes
        windows = zeros(numel(X), side^2, class(X));
        for k = 1:side^2
            neighbours = X(shifted(rowCount, down(k)), shifted(columnCount, across(k)), :);
            windows(:, k) = neighbours(:);
        end
        windows = sort(windows, 2);
        middle = (max(sum(~isnan(windows), 2), 1) - 1) / 2;
        pick = @(ranks) windows((1:numel(X))' + numel(X) * ranks);
        medians = (pick(floor(middle)) + pick(ceil(middle))) / 2;
        X(~isnan(X)) = medians(~isnan(X(:)));
    end
end

function assertFiltered(device, g, s, side, passes)
    [actualG, actualS] = lumex.flim.medianFilter(g, s, 'Size', side, 'Repeat', passes, ...
        'Device', device);
    context = sprintf('%s, Size %d, Repeat %d', mat2str(size(g)), side, passes);
    assertEqual(actualG, reference(g, side, passes), context);
    assertEqual(actualS, reference(s, side, passes), context);
end

function X = withHoles(X, share)
    X(rand(size(X)) < share) = NaN;
end

function testValuesOfPhasorpy(device)
% From phasor_filter_median of phasorpy 0.12.
    X = [47 51 75 95 NaN; 14 NaN 94 24 31; 86 42 27 82 25; 40 64 NaN 8 2];
    filtered = @(varargin) lumex.flim.medianFilter(X, X, varargin{:}, 'Device', device);
    assertEqual(filtered(), [47 51 75 75 NaN; 47 NaN 63 53 31; 41 42 42 26 25; 42 42 NaN 8 8]);
    assertEqual(filtered('Size', 5), ...
        [47 51 51 51 NaN; 47 NaN 47 42 29; 44.5 44.5 40 29 25; 40 40 NaN 25 8]);
    assertEqual(filtered('Repeat', 2), ...
        [47 51 69 75 NaN; 47 NaN 52 47.5 31; 42 42 42 28.5 25; 42 42 NaN 8 8]);
end

function testShapesSizesAndPasses(device)
    for shape = {[1 1], [1 75], [75 1], [2 3], [1 9 3], [37 11 2], [139 6]}
        for side = [1 3 5 9]
            for precision = {'single', 'double'}
                g = withHoles(randn(shape{1}, precision{1}), rand);
                tied = withHoles(round(3 * rand(shape{1}, precision{1})), 0.1);
                assertFiltered(device, g, tied, side, randi([0 3]));
            end
        end
    end
end

function testTheLargestWindow(device)
    assertFiltered(device, withHoles(rand(41, 35), 0.3), reshape(1:41 * 35, 41, 35), 31, 1);
end

function testInfinitiesAreNumbers(device)
    g = withHoles(rand(21, 13), 0.2);
    g(rand(size(g)) < 0.4) = Inf;
    assertFiltered(device, g, -g, 3, 1);
end

function testClassesAndEmptyImages(device)
    X = randi(200, 9, 7);
    [g, s] = lumex.flim.medianFilter(uint8(X), X, 'Device', device);
    assertEqual({g, s}, repmat({single(reference(X, 3, 1))}, 1, 2));
    assertEqual(lumex.flim.medianFilter(ones(0, 4), ones(0, 4), 'Device', device), ones(0, 4));
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    assertFiltered(device, withHoles(rand(211, 157, 3), 0.1), rand(211, 157, 3), 5, 2);
    assertFiltered(device, rand(300007, 1, 'single'), rand(300007, 1, 'single'), 3, 1);
end

function testBadInput()
    refused = @(text, varargin) assertError(@() lumex.flim.medianFilter(1, 1, varargin{:}), ...
        'lumex:flim:medianFilter:badValue', text);
    for side = [0 2 33 2.5 -3 NaN Inf]
        refused('Size', 'Size', side);
    end
    for passes = [-1 0.5 1001 Inf]
        refused('Repeat', 'Repeat', passes);
    end
    assertError(@() lumex.flim.medianFilter(ones(2, 3), 1), 'lumex:flim:medianFilter:badSize');
end
