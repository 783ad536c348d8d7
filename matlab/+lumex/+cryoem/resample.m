function [B, newPixelSize] = resample(varargin)
%RESAMPLE Change the pixel size of images or a map by cropping or padding their spectrum.
%   [B, NEWPIXELSIZE] = lumex.cryoem.resample(A, PIXELSIZE, NEWSIZE) takes A of any real class,
%   and its pixel size in angstroms. NEWSIZE is
%
%     [nx ny]     for an image A(x, y), or for each image of a stack
%     [nx ny nz]  for a volume
%     n           for one square image or a cube, which stays one
%
%   [B, NEWPIXELSIZE] = lumex.cryoem.resample(..., NAME, VALUE) sets options.
%
%     NEWPIXELSIZE = PIXELSIZE * size(A) ./ NEWSIZE,  one number if it is the same for every axis
%
%   B covers the same field as A, and samples the sum of those of A's waves that fit its grid. So
%   the mean stays, the centre at floor(n/2) + 1 stays the centre, and cropping undoes padding. A
%   search needs square pixels: give both sides the same ratio, trimming A first if need be.
%   A must be finite. Sides may have 131072 pixels, and B 2^33 values.
%
%   Options:
%     'Precision'  'single' or 'double'; the default is double for a double A, else single
%     'Progress'   false silences the progress report of a long call
%
%   Example:
%     [x, y] = ndgrid(-60:59, -45:44);
%     [B, pixelSize] = lumex.cryoem.resample(exp(-(x.^2 + y.^2) / 200), 1.1, [40 30]);
%     [pixelSize, B(21, 16)]   % 3.3, and the peak of 1
%
%   See also lumex.cryoem.readMrc, lumex.cryoem.whiten, lumex.cryoem.search.

[B, newPixelSize] = lumex.internal.call('cryoem', 'lumex.cryoem.resample', varargin, ...
    {'A', 'pixelSize', 'newSize'}, {'Precision', 'Progress'});
end
