function bytes = mrcBytes(stored, mode, varargin)
%MRCBYTES An MRC file, built from the format's definition.
%   bytes = mrcBytes(stored, mode, name, value, ...) holds the array as it is, with 2 A pixels.
%   The names are those of the defaults below; 'words' has rows of an offset and further values.

    [columns, lines, sections] = size(stored);
    o = struct('size', [columns, lines, sections], 'bigEndian', false, 'stamped', true, ...
               'axes', [1 2 3], 'sampling', [10 20 30], 'cell', [20 40 60], ...
               'extended', uint8([]), 'words', {cell(0, 2)});
    for k = 1:2:numel(varargin)
        o.(varargin{k}) = varargin{k + 1};
    end
    words = [{0, int32([o.size, mode]); 28, int32(o.sampling); 40, single([o.cell, 90 90 90])
              64, int32(o.axes); 88, int32([1, numel(o.extended)])}; o.words];
    bytes = zeros(1, 1024, 'uint8');
    for word = words'
        bytes = putField(bytes, word{1}, 'uint8', storedBytes(word{2}, o.bigEndian));
    end
    if o.stamped
        stamps = [68 17];
        bytes(209:214) = [uint8('MAP '), stamps(1 + o.bigEndian) * [1 1]];
    end
    bytes = [bytes, o.extended, storedBytes(stored, o.bigEndian)];
end
