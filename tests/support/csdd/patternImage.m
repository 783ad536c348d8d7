function I = patternImage(height, width, channels)
%PATTERNIMAGE Whole numbers in 0..255 with no symmetry; fixtures/generate.py has the same formula.

    if nargin < 3
        channels = 1;
    end
    [r, c, k] = ndgrid(1:height, 1:width, 1:channels);
    I = mod(37 * r .* k + 11 * c.^2 + 5 * r .* c + 83 * k, 256);
end
