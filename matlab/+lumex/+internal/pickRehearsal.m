function pairs = pickRehearsal(job, searches)
%PICKREHEARSAL Have every function of the job check its options now, rather than hours from now.
%   PAIRS is how many pairs of hypotheses a search has. Each size and pixel size of micrograph is
%   tried once.

% That would speak of the few views that stand in for the search.
warnings = warning('off', 'lumex:cryoem:peaks:fewHypotheses');
restore = onCleanup(@() warning(warnings));
optics = [searches.optics];
[~, kinds] = unique([vertcat(searches.size), [optics.pixelSize]'], 'rows', 'first');
for search = searches(sort(kinds))'
    try
        pairs = rehearse(job, search);
    catch cause
        error(lumex.internal.pickErrorAt(cause, search));
    end
end
end

function pairs = rehearse(job, search)
image = lumex.internal.pickImage(search);
options = [job.search, {'Progress', false}];
% So small a shard is empty, or nearly.
r = lumex.cryoem.search(image, job.map, search.optics, options{:}, 'Shard', [1 1e9]);
pairs = r.part(3);

% Peaks are found only in a whole search, so one of a single view stands in.
map = job.map;
if isstruct(map)
    [map.projections, map.eulers] = deal(map.projections(:, :, 1), map.eulers(1, :));
    options = [options, {'InPlaneStep', 90}];
else
    options = [options, {'Orientations', [0 0 0; 10 70 130; 200 120 40]}];
end
r = lumex.cryoem.search(image, map, search.optics, options{:});
[~] = lumex.cryoem.peaks(r, job.peaks{:});
if job.refines
    p = lumex.cryoem.peaks(r, 'Threshold', 0, 'MaxCount', 1);
    [~] = lumex.cryoem.refine(image, job.map, r, p, job.refine{:}, 'Progress', false);
end
end
