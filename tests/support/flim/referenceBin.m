function sums = referenceBin(counts, n, mode)
%REFERENCEBIN Sums over n x n pixels in double, as products with matrices of ones and zeros.

    if nargin > 2 && strcmp(mode, 'blocks')
        members = @(count) double((1:ceil(count / n))' == ceil((1:count) / n));
    else
        members = @(count) double(abs((1:count)' - (1:count)) <= (n - 1) / 2);
    end
    down = members(size(counts, 1));
    across = members(size(counts, 2));
    sums = zeros(size(down, 1), size(across, 1), size(counts, 3));
    for k = 1:size(counts, 3)
        sums(:, :, k) = down * double(counts(:, :, k)) * across';
    end
end
