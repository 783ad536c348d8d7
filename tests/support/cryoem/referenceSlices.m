function [slices, kx, ky] = referenceSlices(model, eulers, box, voxelsPerPixel)
%REFERENCESLICES Central slices of a map's, or of one image's, whole padded spectrum, in double.
%   They hold the box's frequencies kx and ky, in periods, with zero at floor(box/2) + 1.
    n = size(model, 1);
    dimensions = ndims(model);
    padded = 2 * max([n, round(box * voxelsPerPixel), 4]);
    offsets = (0:n - 1)' - floor(n / 2);
    squares = offsets.^2 + offsets'.^2;
    if dimensions == 3
        squares = squares + reshape(offsets.^2, 1, 1, n);
    end
    u = max(pi * sqrt(squares) / padded, eps);
    places = repmat({mod(offsets, padded) + 1}, 1, dimensions);
    spectrum = zeros(repmat(padded, 1, dimensions));
    spectrum(places{:}) = double(model) ./ (sin(u) ./ u).^2;
    spectrum = fftn(spectrum);

    [kx, ky] = ndgrid((0:box - 1) - floor(box / 2));
    isKept = hypot(kx, ky) <= box / 2 * min(1, voxelsPerPixel) + 1e-9 & min(kx, ky) > -box / 2;
    Rz = @(a) [cosd(a), sind(a), 0; -sind(a), cosd(a), 0; 0 0 1];
    Ry = @(a) [cosd(a), 0, -sind(a); 0 1 0; sind(a), 0, cosd(a)];
    slices = zeros(box, box, size(eulers, 1));
    for k = 1:size(eulers, 1)
        A = Rz(eulers(k, 3)) * Ry(eulers(k, 2)) * Rz(eulers(k, 1));
        points = [kx(:), ky(:)] * A(1:2, 1:dimensions) * padded / (box * voxelsPerPixel);
        slices(:, :, k) = isKept .* reshape(interpolated(spectrum, points), box, box);
    end
end

function values = interpolated(spectrum, points)
    [padded, dimensions] = deal(size(spectrum, 1), size(points, 2));
    values = 0;
    for corner = (dec2bin(0:2^dimensions - 1) - '0')'
        nodes = floor(points) + corner';
        samples = spectrum(mod(nodes, padded) * padded.^(0:dimensions - 1)' + 1);
        values = values + prod(1 - abs(points - nodes), 2) .* samples;
    end
end
