function assertCounts(device, samples, thresholds, fold, polarity)
%ASSERTCOUNTS Fail unless lumex.flim.count gives exactly the counts of the definition.

    if nargin < 5
        polarity = 'positive';
    end
    d = lumex.flim.count(samples, 'Thresholds', thresholds, 'Fold', fold, 'BinWidth', 0.2, ...
        'Polarity', polarity, 'Device', device);
    context = sprintf('%s %s, %s, fold %d, thresholds %s', mat2str(size(samples)), ...
        class(samples), polarity, fold, mat2str(thresholds));
    assertEqual(d.counts, referenceCount(samples, thresholds, fold, polarity), context);
end
