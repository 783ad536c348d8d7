function writeTiff(varargin)
%WRITETIFF Save images as a 32-bit floating-point TIFF file.
%   lumex.flim.writeTiff(FILE, IMAGES) writes each plane of the real array IMAGES, which is
%   rows x columns x planes, as one uncompressed page. Further dimensions give further pages,
%   in the order of IMAGES(:, :, k).
%
%   lumex.flim.writeTiff(FILE, IMAGES, NAME, VALUE) sets options.
%
%   Nothing is scaled, and NaN and Inf are kept:
%
%     the pixel of page k that is r from the top and c from the left = single(IMAGES(r, c, k))
%
%   A file of 4 GiB or more is a BigTIFF. An existing FILE is replaced only once the new one is
%   complete, so it survives a failure or Ctrl-C.
%
%   Options:
%     'Progress'  false silences the progress report of a long call
%
%   Example:
%     tau = 2 + rand(48, 64);
%     photons = randi(500, 48, 64);
%     file = [tempname() '.tif'];
%     lumex.flim.writeTiff(file, cat(3, tau, photons));
%     delete(file);
%
%   See also lumex.flim.read, lumex.flim.fit.

lumex.internal.call('flim', 'lumex.flim.writeTiff', varargin, {'file', 'images'}, {'Progress'});
end
