function bytes = zipBytes(data, name)
%ZIPBYTES A ZIP archive of one deflated member.
%   The host's gzip supplies the deflate stream and its checksum.

    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes(file, data);
    gzip(file);
    packed = readBytes([file '.gz']);
    headerLength = 10;
    if bitand(packed(4), 8)
        headerLength = 10 + find(packed(11:end) == 0, 1);
    end
    stream = packed(headerLength + 1:end - 8);

    shared = [bytesOf([20 0 8 0 33], 'uint16'), packed(end - 7:end - 4), ...
              bytesOf([numel(stream), numel(data)], 'uint32'), bytesOf([numel(name) 0], 'uint16')];
    member = [uint8([80 75 3 4]), shared, uint8(name), stream];
    directory = [uint8([80 75 1 2 20 0]), shared, zeros(1, 14), uint8(name)];
    bytes = [member, directory, uint8([80 75 5 6]), bytesOf([0 0 1 1], 'uint16'), ...
             bytesOf([numel(directory), numel(member)], 'uint32'), 0, 0];
end
