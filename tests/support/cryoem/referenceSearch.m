function [r, scores] = referenceSearch(micrograph, map, optics, eulers, offsets, varargin)
%REFERENCESEARCH The score, mean and sd of a search, by direct sums in double.
%   SCORES is x by y by orientation by plane. All are NaN where the map's box leaves the image.

    [image, templates] = lumex.cryoem.prepare(double(micrograph), map, optics, eulers, ...
                                              'DefocusOffsets', offsets, 'Device', 'cpu', ...
                                              varargin{:});
    box = size(map, 1);
    inside = @(dimension) floor(box / 2) + (1:size(image, dimension) - box + 1);
    skipped = box - size(templates, 1);
    scores = nan([size(image), size(eulers, 1), numel(offsets)]);
    for k = 1:size(eulers, 1) * numel(offsets)
        sums = filter2(templates(:, :, k), image, 'valid');
        scores(inside(1), inside(2), k) = sums(1 + skipped:end, 1 + skipped:end);
    end
    each = scores(:, :, :);
    r.score = max(each, [], 3);
    r.mean = mean(each, 3);
    r.sd = sqrt(mean((each - r.mean).^2, 3));
end
