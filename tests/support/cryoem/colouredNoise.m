function [noise, white] = colouredNoise(sides, pixelSize, powerAt)
%COLOUREDNOISE Periodic Gaussian noise with the power powerAt(s), and the white noise behind it.
%   By default the power falls a hundredfold, as a micrograph's does.

    if nargin < 3
        powerAt = @(s) 4 + 400 ./ (1 + (20 * pixelSize * s).^2);
    end
    [~, ~, s] = imageFrequencies(sides, pixelSize);
    white = randn(sides);
    noise = real(ifft2(fft2(white) .* sqrt(powerAt(s))));
end
