function [power, s] = radialPower(varargin)
%RADIALPOWER Average the power spectra of images over rings.
%   [POWER, S] = lumex.cryoem.radialPower(IMAGES, PIXELSIZE) takes IMAGES(x, y), or a stack of
%   them, of any real class, and their pixel size in angstroms. It returns two columns: S, the
%   frequencies of the rings in 1/angstrom, and the mean POWER in each, over all the images.
%
%   [POWER, S] = lumex.cryoem.radialPower(..., NAME, VALUE) sets options.
%
%     S     = (0:floor(n/2))' / (n PIXELSIZE),  where n is the longer side
%     POWER = the mean of abs(fft2(image)).^2 / numel(image) at the frequencies nearest to S
%
%   White noise has its variance in every ring. The rings are round also for oblong images. Each
%   image first loses its best plane, so that a ramp adds nothing and POWER(1) is 0. [S POWER]
%   serves as the 'NoisePower' of lumex.cryoem.whiten and lumex.cryoem.search. IMAGES must be
%   finite, with sides of at most 131072 pixels.
%
%   Options:
%     'Precision'  of POWER, 'single' or 'double'; the default is double for double IMAGES, else
%                  single
%     'Progress'   false silences the progress report of a long call
%
%   Example:
%     [power, s] = lumex.cryoem.radialPower(3 * randn(128, 96, 10), 1.5);
%     [s(end), mean(power(2:end))]   % 1/3, and about 9
%
%   See also lumex.cryoem.whiten, lumex.cryoem.search.

[power, s] = lumex.internal.call('cryoem', 'lumex.cryoem.radialPower', varargin, ...
    {'images', 'pixelSize'}, {'Precision', 'Progress'});
end
