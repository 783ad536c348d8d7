function values = referenceSamples(array, points, interpolation, address, layered)
%REFERENCESAMPLES What lumex.ct.Texture should give, by interpn on the array with a rim added.

    [nx, ny, nz, channels] = size(array);
    if strcmp(address, 'clamp')
        padded = double(array([1 1:nx nx], [1 1:ny ny], [1 1:nz nz], :));
    else
        padded = zeros(nx + 2, ny + 2, nz + 2, channels);
        padded(2:end - 1, 2:end - 1, 2:end - 1, :) = array;
    end
    points = bsxfun(@min, max(double(points), 0), [nx ny nz] + 1) + 1;
    rounded = strcmp(interpolation, 'nearest') | [false false layered];
    points(:, rounded) = round(points(:, rounded));
    values = zeros(size(points, 1), channels);
    for c = 1:channels
        values(:, c) = interpn(padded(:, :, :, c), points(:, 1), points(:, 2), points(:, 3));
    end
end
