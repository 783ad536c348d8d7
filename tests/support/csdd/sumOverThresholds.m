function total = sumOverThresholds(grey, laplacian)
%SUMOVERTHRESHOLDS Sum of abs(laplacian(grey <= 2k + 1.01)) over k = 0..127.
%   laplacian filters every page of a stack. Equal planes are filtered once and weighted.

    thresholds = 2 * (0:127) + 1.01;
    [~, distinct, plane] = unique(sum(double(grey(:)) <= thresholds, 1));
    repeats = reshape(accumarray(plane(:), 1), 1, 1, []);
    planes = double(grey) <= reshape(thresholds(distinct), 1, 1, []);
    total = sum(abs(laplacian(planes)) .* repeats, 3);
end
