function d = regionDecays(varargin)
%REGIONDECAYS The summed decay of each labelled region.
%   R = lumex.flim.regionDecays(D, LABELS) pools the pixels of the data set D. LABELS, rows x
%   columns of any numeric class, gives each pixel's region as a whole number up to 1048576, or 0
%   for the background. A logical mask is one region. R is D with counts of regions x 1 x bins in
%   double, so that a fit or a phasor of R has one row for each region.
%
%   R = lumex.flim.regionDecays(..., NAME, VALUE) sets options.
%
%     R.counts(k, 1, :) = sum of D.counts(r, c, :) over the pixels where LABELS(r, c) == k
%
%   for k from 1 to the largest label. A label without pixels gives zeros. Counts that are NaN or
%   infinite are left out.
%
%   Options:
%     'Device'    'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Progress'  false silences the progress report of a long call
%
%   The CPU and the GPU agree exactly for whole counts, else within 1e-12 of each sum.
%
%   Example:
%     d = lumex.flim.simulate([1 1 3; 1 3 3], 500);
%     cells = lumex.flim.regionDecays(d, [1 1 2; 0 2 2]);
%     disp(sum(cells.counts, 3))   % about 1000 and 1500
%
%   See also lumex.flim.regionStatistics, lumex.flim.cursors, lumex.flim.fit.

counts = lumex.internal.call('flim', 'lumex.flim.regionDecays', varargin, {'d', 'labels'}, ...
    {'Device', 'Progress'});
d = varargin{1};
d.counts = counts;
end
