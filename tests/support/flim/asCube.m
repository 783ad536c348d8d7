function cube = asCube(decays)
%ASCUBE Turn a vector into one pixel, and the columns of a matrix into a column of pixels.
%   An array that has a third dimension is a cube already.

    if ~ismatrix(decays)
        cube = decays;
    elseif isvector(decays)
        cube = reshape(decays, 1, 1, []);
    else
        cube = permute(decays, [2 3 1]);
    end
end
