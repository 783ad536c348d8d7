function warped = referenceWarp(vol, field)
%REFERENCEWARP The data that lumex.ct.warp should give, in double, by interpn.
%   A fourth dimension of vol.data holds further volumes.

    [nx, ny, nz, count] = size(vol.data);
    [i, j, k] = ndgrid(0:nx - 1, 0:ny - 1, 0:nz - 1);
    points = bsxfun(@plus, vol.origin, bsxfun(@times, [i(:) j(:) k(:)], vol.spacing));
    warped = reshape(valuesAt(vol, points + valuesAt(field, points)), nx, ny, nz, count);
end

function values = valuesAt(image, points)
    [nx, ny, nz, ~] = size(image.data);
    indices = 1 + bsxfun(@rdivide, bsxfun(@minus, points, image.origin), image.spacing);
    values = referenceSamples(image.data, indices, 'linear', 'clamp', false);
    values(~all(indices >= 0.5 & bsxfun(@lt, indices, [nx ny nz] + 0.5), 2), :) = 0;
end
