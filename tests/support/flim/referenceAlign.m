function [aligned, shifts] = referenceAlign(counts, shifts)
%REFERENCEALIGN Rotate each row's decays to the left; by default, to the row's first maximum.

    if nargin < 2
        [~, peak] = max(sum(double(counts), 2), [], 3);
        shifts = peak - 1;
    end
    aligned = counts;
    for row = 1:size(counts, 1)
        aligned(row, :, :) = circshift(counts(row, :, :), -shifts(row), 3);
    end
end
