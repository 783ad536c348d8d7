function [vol, field] = randomWarp(sides, nodes, voxels)
%RANDOMWARP A volume of noise, and a field that moves it by about so many voxels.
%   The field has its own size, and covers most of the volume, but not all.

    vol = lumex.ct.grid(sides, [0.7 1.3 0.9], [-3.1 4.2 11.7]);
    vol.data = randn(sides);
    extent = sides .* vol.spacing;
    spacing = extent ./ nodes .* (0.8 + 0.4 * rand(1, 3));
    start = vol.origin + (spacing - vol.spacing) / 2 + 0.2 * (rand(1, 3) - 0.5) .* extent;
    field = lumex.ct.grid(nodes, spacing, start);
    field.data = bsxfun(@times, randn([nodes 3]), voxels * reshape(vol.spacing, 1, 1, 1, 3));
end
