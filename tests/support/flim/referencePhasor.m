function z = referencePhasor(d, harmonics)
%REFERENCEPHASOR The phasors g + i*s of a data set as direct sums, rows x columns x harmonics.

    if nargin < 2
        harmonics = 1;
    end
    [rowCount, columnCount, bins] = size(asCube(d.counts));
    y = reshape(double(d.counts), [], bins);
    cycles = (0:bins - 1)' * d.binWidth * d.frequency / 1000 * harmonics(:)';
    z = y * exp(2i * pi * cycles) ./ sum(y, 2);
    z(~(sum(y, 2) > 0), :) = complex(NaN, NaN);
    z = reshape(z, rowCount, columnCount, []);
end
