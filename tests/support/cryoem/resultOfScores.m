function r = resultOfScores(scores, pages)
%RESULTOFSCORES What a search returns whose hypothesis k scores scores(:, :, k).
%   resultOfScores(scores, pages) is the shard that covers a run of those; each counts as a pair.
%   Hypothesis k has the pose [k, k / 2, k / 4] and the defocus offset -k.

    total = size(scores, 3);
    if nargin < 2
        pages = 1:total;
    end
    own = double(scores(:, :, pages));
    [best, k] = max(own, [], 3);
    k = k + pages(1) - 1 + 0 * best;
    [average, sd] = deal(mean(own, 3), sqrt(mean((own - mean(own, 3)).^2, 3)));
    maps = struct('score', best, 'z', (best - average) ./ sd, 'mean', average, 'sd', sd, ...
                  'rot', k, 'tilt', k / 2, 'psi', k / 4, 'defocusOffset', -k);
    r = structfun(@(map) cast(map, class(scores)), maps, 'UniformOutput', false);
    r.version = 1;
    r.hypotheses = numel(pages);
    r.part = [pages(1) - 1, pages(end), total];
    r.fingerprint = 'made up';
    r.box = 12;
    r.optics = someOptics();
end
