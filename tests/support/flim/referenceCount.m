function counts = referenceCount(samples, thresholds, fold, polarity)
%REFERENCECOUNT Count and fold photons by the definition, one frame at a time.
%   samples is perPixel x columns x rows x frames; counts is uint32, rows x columns x fold.

    direction = 1 - 2 * (nargin > 3 && strcmp(polarity, 'negative'));
    [perPixel, columnCount, rowCount, frames] = size(samples);
    counts = zeros(rowCount, columnCount, fold);
    for frame = 1:frames
        x = direction * double(reshape(samples(:, :, :, frame), [], 1));
        at = find(x > [-Inf; x(1:end - 1)] & x >= [x(2:end); -Inf]);
        at = at(:);
        photons = sum(x(at) >= direction * double(thresholds(:)'), 2);
        [sample, column, row] = ind2sub([perPixel, columnCount, rowCount], at);
        counts = counts + accumarray([row, column, mod(sample - 1, fold) + 1], photons, ...
            [rowCount, columnCount, fold]);
    end
    counts = uint32(counts);
end
