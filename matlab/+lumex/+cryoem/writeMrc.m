function writeMrc(varargin)
%WRITEMRC Save an image, a stack of images or a map as an MRC2014 file.
%   lumex.cryoem.writeMrc(FILE, DATA, PIXELSIZE) writes DATA(x, y, z). PIXELSIZE is in angstroms:
%   one number, or three for x, y and z. A name that ends in .gz gives a compressed file. An
%   existing file is replaced only once the new one is complete.
%
%   single, int8, int16 and uint16 are stored as they are. The format has no other classes, so
%   logical becomes int8, uint8 becomes uint16, and the rest are rounded to single or complex
%   single. The header gets the minimum, maximum, mean and standard deviation, or the format's
%   mark for "undetermined" if DATA is complex or holds NaN or Inf.
%
%   lumex.cryoem.writeMrc(FILE, DATA, PIXELSIZE, NAME, VALUE) sets options.
%
%   Options:
%     'Stack'     true marks the sections as separate images, and false as one volume. By
%                 default a .mrcs file and a single image are stacks
%     'Progress'  false silences the progress report of a long call
%
%   Example:
%     map = rand(24, 20, 16, 'single');
%     file = [tempname() '.mrc'];
%     lumex.cryoem.writeMrc(file, map, 2.5);
%     disp(isequal(lumex.cryoem.readMrc(file), map))   % 1
%     delete(file);
%
%   See also lumex.cryoem.readMrc, lumex.cryoem.writeStar.

lumex.internal.call('cryoem', 'lumex.cryoem.writeMrc', varargin, {'file', 'data', 'pixelSize'}, ...
                    {'Stack', 'Progress'});
end
