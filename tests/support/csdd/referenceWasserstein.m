function distance = referenceWasserstein(I, row, column, sigma)
%REFERENCEWASSERSTEIN Distance between the grey levels of a centre and of its surround.
%   The pixels are weighted by the two lobes of the true Laplacian of Gaussian and sorted,
%   so that neither the recursive filter nor the thresholds take part.

    offsets = -ceil(6 * sigma):ceil(6 * sigma);
    window = double(I(min(max(row + offsets, 1), size(I, 1)), ...
                      min(max(column + offsets, 1), size(I, 2))));
    u = (offsets'.^2 + offsets.^2) / (2 * sigma^2);
    [levels, order] = sort(window(:));
    weight = (1 - u(order)) .* exp(-u(order));
    centre = cumsum(max(weight, 0));
    surround = cumsum(max(-weight, 0));
    gap = abs(centre / centre(end) - surround / surround(end));
    distance = sum(gap(1:end - 1) .* diff(levels));
end
