function bytes = lz4Bytes(data)
%LZ4BYTES An LZ4 frame whose blocks each hold one run of literals.

    % The magic number; independent blocks of up to 64 KiB; the checksum of those two settings.
    bytes = uint8([4 34 77 24 96 64 130]);
    for first = 1:60000:numel(data)
        literals = data(first:min(end, first + 59999));
        beyond = numel(literals) - 15;
        if beyond < 0
            token = 16 * numel(literals);
        else
            token = [240, repmat(255, 1, floor(beyond / 255)), mod(beyond, 255)];
        end
        block = [uint8(token), literals];
        bytes = [bytes, bytesOf(numel(block), 'uint32'), block]; %#ok<AGROW>
    end
    bytes = [bytes, 0, 0, 0, 0];
end
