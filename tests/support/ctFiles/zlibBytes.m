function bytes = zlibBytes(plain)
%ZLIBBYTES Under 64 KiB of bytes as a zlib stream of one stored block.

    sums = mod(1 + cumsum(double(plain)), 65521);
    checksum = swapbytes(uint16([mod(sum(sums), 65521), sums(end)]));
    count = numel(plain);
    bytes = [uint8([120 1 1]), bytesOf([count, 65535 - count], 'uint16'), plain, ...
             typecast(checksum, 'uint8')];
end
