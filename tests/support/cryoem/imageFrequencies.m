function [kx, ky, s] = imageFrequencies(sides, pixelSize)
%IMAGEFREQUENCIES The frequencies of fft2(image) in 1/angstrom, and their lengths.

    along = @(n) ifftshift((0:n - 1) - floor(n / 2)) / (n * pixelSize);
    [kx, ky] = ndgrid(along(sides(1)), along(sides(2)));
    s = hypot(kx, ky);
end
