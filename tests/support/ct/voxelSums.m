function sums = voxelSums(proj, g, grid)
%VOXELSUMS For each voxel, the sum over views of the bilinear sample where its centre projects.

    [i, j, k] = ndgrid(0:grid.size(1) - 1, 0:grid.size(2) - 1, 0:grid.size(3) - 1);
    centres = grid.origin + [i(:), j(:), k(:)] .* grid.spacing;
    [nu, nv, views] = size(proj.data);
    sums = zeros(size(i));
    for view = 1:views
        abw = [centres, ones(numel(i), 1)] * g.matrices(:, :, view)';
        at = (abw(:, 1:2) ./ abw(:, 3) - proj.origin(1:2)) ./ proj.spacing(1:2) + 2;
        bordered = zeros(nu + 2, nv + 2);
        bordered(2:end - 1, 2:end - 1) = proj.data(:, :, view);
        seen = g.sdd(view) == 0 | abw(:, 3) < 0;
        samples = zeros(size(i));
        samples(seen) = interp2(bordered, at(seen, 2), at(seen, 1), 'linear', 0);
        sums = sums + samples;
    end
end
