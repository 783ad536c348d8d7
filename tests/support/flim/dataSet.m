function d = dataSet(counts, binWidth, frequency)
%DATASET A FLIM data set, made without the toolbox.
%   dataSet(counts) spreads the bins over one period of an 80 MHz laser.
%   dataSet(counts, binWidth) has that laser too.

    if nargin < 2
        binWidth = 12.5 / size(asCube(counts), 3);
    end
    if nargin < 3
        frequency = 80;
    end
    d = struct('counts', {counts}, 'binWidth', binWidth, 'frequency', frequency);
end
