function bytes = gzipBytes(bytes)
%GZIPBYTES Bytes as the host's own gzip compresses them.

    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes(file, bytes);
    gzip(file);
    bytes = readBytes([file '.gz']);
end
