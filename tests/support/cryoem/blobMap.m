function [map, blobs] = blobMap(n)
%BLOBMAP An n x n x n map with no symmetry: Gaussian blobs, a few broad and many fine.
%   They lie within 0.3 n of the centre. Each row of BLOBS is [x y z width height], in voxels from
%   the centre.
k = (1:40)';
spread = mod(k * sqrt([2 3 5 7 11]) + k.^2 * sqrt([13 17 19 23 29]), 1);
z = 2 * spread(:, 1) - 1;
turn = 2 * pi * spread(:, 2);
direction = [sqrt(1 - z.^2) .* [cos(turn), sin(turn)], z];
isBroad = k <= 5;
radius = n * (0.3 - 0.1 * isBroad) .* spread(:, 3).^(1 / 3);
width = 0.7 + 0.4 * spread(:, 4) + isBroad * n / 25;
blobs = [radius .* direction, width, (1 + spread(:, 5)) ./ width];

offsets = (0:n - 1)' - floor(n / 2);
along = @(dimension) exp(-(offsets - blobs(:, dimension)').^2 ./ (2 * width'.^2));
sections = reshape(along(1), n, 1, []) .* reshape(along(2), 1, n, []);
map = reshape(reshape(sections, n^2, []) * (blobs(:, 5) .* along(3)'), n, n, n);
end
