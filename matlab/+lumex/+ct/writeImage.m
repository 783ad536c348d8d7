function writeImage(varargin)
%WRITEIMAGE Save a volume, projections or a displacement field as an MHA, MHD or TIFF file.
%   lumex.ct.writeImage(FILE, IM) writes IM.data in its own class (logical as uint8), with
%   IM.spacing and IM.origin in millimetres. lumex.ct.readImage gives all three back exactly.
%   The end of FILE's name picks the format:
%
%     .mha         a MetaImage, for ITK, RTK and 3D Slicer. A fourth dimension of data becomes
%                  each voxel's channels, and a fifth the frames of a 4-D image
%     .mhd         the same, with the data in a .raw or .zraw file beside it
%     .tif, .tiff  a page for each slice, with data(u, v, k) in column u, row v of page k, and
%                  a calibration in ImageJ's form. BigTIFF from 4 GiB. Three dimensions at most
%
%   An existing file is replaced only once the new one is complete.
%
%   lumex.ct.writeImage(FILE, IM, NAME, VALUE) sets options.
%
%   Options:
%     'Compress'  true compresses a MetaImage without loss, on all threads; default false.
%                 It is then read on one thread, so much more slowly than an uncompressed one
%     'Progress'  false silences the progress report of a long call
%
%   Example:
%     vol = struct('data', rand(32, 24, 16, 'single'), 'spacing', [1 1 2], 'origin', [0 0 -15]);
%     file = [tempname() '.mha'];
%     lumex.ct.writeImage(file, vol, 'Compress', true);
%     disp(isequal(lumex.ct.readImage(file), vol))   % 1
%     delete(file);
%
%   See also lumex.ct.readImage, lumex.ct.writeGeometry.

lumex.internal.call('ct', 'lumex.ct.writeImage', varargin, {'file', 'im'}, ...
                    {'Compress', 'Progress'});
end
