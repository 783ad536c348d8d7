function [file, cleanup] = rawFile(values)
%RAWFILE Write an array to a headerless little-endian file, which lives as long as cleanup.

    file = [tempname ' 100%d.bin'];
    stream = fopen(file, 'w', 'ieee-le');
    cleanup = onCleanup(@() delete(file));
    fwrite(stream, values, class(values));
    fclose(stream);
end
