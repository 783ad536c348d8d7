function [data, header] = readMrc(varargin)
%READMRC Read a micrograph, a stack of images or a map from an MRC file.
%   [DATA, HEADER] = lumex.cryoem.readMrc(FILE) reads a .mrc, .mrcs or .map file, in either byte
%   order, and compressed with gzip or not. DATA is DATA(x, y, z), whatever the order of the
%   file's axes. Its class is the stored one: single, int8, int16, uint16 or complex single.
%   Half precision gives single; IMOD's unsigned bytes and 4-bit pixels give uint8.
%
%   HEADER has the fields
%     size          [nx ny nz] of the whole file
%     pixelSize     in angstroms: the cell's length divided by its number of samples. It is NaN
%                   if the file gives none, and equals voxelSize if the axes disagree. Programs
%                   often leave it at 1; a STAR file's is more trustworthy
%     voxelSize     the same along x, y and z
%     origin        in angstroms
%     start         the number of the first voxel along x, y and z, in the file's grid
%     cellAngles    in degrees
%     spaceGroup    0 for images, 1 for a volume
%     mode          the format's number for the stored class
%     axisOrder     the axes along which the file's columns, rows and sections ran
%     labels        a cell column of the header's remarks
%     extendedType, extended   the extended header's code, and its bytes
%
%   [...] = lumex.cryoem.readMrc(FILE, NAME, VALUE) sets options.
%
%   One call reads up to 256 GiB.
%
%   Options:
%     'Sections'    the images or planes of z to read, from 1 and in any order; default all
%     'HeaderOnly'  true leaves DATA empty; default false
%     'Progress'    false silences the progress report of a long call
%
%   Example:
%     file = [tempname() '.mrcs'];
%     lumex.cryoem.writeMrc(file, rand(48, 32, 10), 1.31);
%     [images, header] = lumex.cryoem.readMrc(file, 'Sections', [7 2]);
%     disp([size(images), header.pixelSize])   % 48 32 2 1.31
%     delete(file);
%
%   See also lumex.cryoem.writeMrc, lumex.cryoem.readStar.

[data, header] = lumex.internal.call('cryoem', 'lumex.cryoem.readMrc', varargin, {'file'}, ...
                                     {'Sections', 'HeaderOnly', 'Progress'});
end
