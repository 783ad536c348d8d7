function [samples, options] = samplesHolding(counts, binWidth)
%SAMPLESHOLDING A waveform that counts to a given cube, and the options that count it at 80 MHz.

    [rowCount, columnCount, fold] = size(counts);
    layers = max(1, ceil(double(max(counts(:))) / 16));
    left = reshape(permute(double(counts), [3 2 1]), fold, 1, 1, []);
    photons = min(max(left - 16 * reshape(0:layers - 1, 1, 1, []), 0), 16);
    % Odd and even bins take turns, and every third fold is empty, so that no two peaks touch.
    turns = mod((1:fold)', 2) == [1 0 NaN];
    samples = reshape(int16(1000 * photons .* turns), [], columnCount, rowCount);
    options = {'Thresholds', 500:1000:15500, 'Fold', fold, 'BinWidth', binWidth, 'Frequency', 80};
end
