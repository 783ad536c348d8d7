function A = josephMatrix(g, panel, grid)
%JOSEPHMATRIX The sparse matrix of Joseph's projector, straight from its definition.
%   A = josephMatrix(g, panel, grid) has a row for each pixel and a column for each voxel.

    [from, to] = arrayfun(@(view) pixelRays(g, view, panel), 1:numel(g.angles), ...
        'UniformOutput', false);
    [points, directions] = deal([from{:}]', [to{:}]' - [from{:}]');
    directions = directions ./ sqrt(sum(directions.^2, 2));
    A = rowsOf((points - grid.origin) ./ grid.spacing, directions ./ grid.spacing, g.sdd(1) > 0, ...
        grid.size);
end

function A = rowsOf(points, directions, startsAtPoints, sides)
% The rays are points + mm * directions, in voxel indices from 0.
    count = size(points, 1);
    main = ones(count, 1);
    fastest = abs(directions(:, 1));
    for axis = 2:3
        wins = abs(directions(:, axis)) > fastest * (1 + 2^-20);
        main(wins) = axis;
        fastest(wins) = abs(directions(wins, axis));
    end
    A = sparse(count, prod(sides));
    for m = unique(main)'
        rays = find(main == m);
        slopes = directions(rays, :) ./ directions(rays, m);
        starts = points(rays, :) - points(rays, m) .* slopes;
        [near, far] = clipped(starts, slopes, sides, m);
        if startsAtPoints
            ascends = directions(rays, m) > 0;
            near(ascends) = max(near(ascends), points(rays(ascends), m));
            far(~ascends) = min(far(~ascends), points(rays(~ascends), m));
        end
        slices = 0:sides(m) - 1;
        lengths = max(0, min(slices + 0.5, far) - max(slices - 0.5, near)) ./ fastest(rays);
        [ray, slice, weights] = find(lengths);
        at = starts(ray, :) + (slice(:) - 1) .* slopes(ray, :);
        at = min(max(at, 0), sides - 1);
        at(:, m) = slice - 1;
        for corner = 0:7
            step = bitget(corner, 1:3);
            if step(m) == 0
                share = prod(1 - abs(at - floor(at) - step), 2);
                voxels = min(floor(at) + step, sides - 1) * [1; sides(1); sides(1) * sides(2)];
                A = A + sparse(rays(ray(:)), voxels + 1, weights(:) .* share, count, prod(sides));
            end
        end
    end
end

function [near, far] = clipped(starts, slopes, sides, m)
% The range of each ray along axis m that lies in the box of the voxels' centres.
    near = -Inf(size(starts, 1), 1);
    far = -near;
    for axis = 1:3
        faces = [0, sides(axis) - 1] + (sides(axis) == 1) * [-0.5 0.5];
        crossings = sort((faces - starts(:, axis)) ./ slopes(:, axis), 2);
        level = abs(slopes(:, axis)) * sides(m) < 1e-4;
        middle = starts(:, axis) + slopes(:, axis) * (sides(m) - 1) / 2;
        crossings(level, 1) = -Inf;
        crossings(level, 2) = Inf;
        crossings(level & (middle < faces(1) - 1e-4 | middle > faces(2) + 1e-4), 2) = -Inf;
        near = max(near, crossings(:, 1));
        far = min(far, crossings(:, 2));
    end
end
