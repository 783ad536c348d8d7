function [bytes, starts] = sdtBytes(blocks, revision, descriptionLength)
%SDTBYTES An SDT file of the given sdtBlock structs, and the offsets of their headers.
%   The defaults are format 15 and measurement descriptions of 512 bytes.

    if nargin < 2
        revision = 15;
    end
    if nargin < 3
        descriptionLength = 512;
    end
    identification = uint8(sprintf(['*IDENTIFICATION\r\n  ID : \4SPC Setup & Data File\4\r\n' ...
                                    '  Title : 50%% a:b\r\n*END\r\n\r\n']));
    bytes = [zeros(1, 42), identification];
    bytes = putField(bytes, 0, 'int16', 37 * 16 + revision);
    bytes = putField(bytes, 2, 'int32', 42);
    bytes = putField(bytes, 6, 'int16', numel(identification));
    bytes = putField(bytes, 18, 'int16', numel(blocks));
    bytes = putField(bytes, 24, 'int32', numel(bytes));
    bytes = putField(bytes, 28, 'uint16', [numel(blocks), descriptionLength, hex2dec('5555')]);
    for k = 1:numel(blocks)
        description = describe(blocks(k));
        bytes = [bytes, description(1:descriptionLength)]; %#ok<AGROW>
    end
    bytes = putField(bytes, 14, 'int32', numel(bytes));

    starts = zeros(size(blocks));
    for k = 1:numel(blocks)
        block = blocks(k);
        [stored, type] = packed(block);
        starts(k) = numel(bytes);
        % Before format 15 the first two bytes number the block; from then on they extend offsets.
        header = [bytesOf(k * (revision < 15), 'int16'), ...
                  bytesOf(starts(k) + 22 + [0, numel(stored)], 'uint32'), ...
                  bytesOf([type, k - 1], 'uint16'), ...
                  bytesOf([block.module * 2^24 + block.number, numel(block.data)], 'uint32')];
        bytes = [bytes, header, stored]; %#ok<AGROW>
    end
end

function bytes = describe(block)
    bytes = zeros(1, 512, 'uint8');
    bytes = putField(bytes, 64, 'single', block.range);
    bytes = putField(bytes, 68, 'int16', block.gain);
    bytes = putField(bytes, 82, 'uint16', mod(block.bins, 65536));
    bytes = putField(bytes, 113, 'int16', block.increment);
    bytes = putField(bytes, 173, 'int32', block.scan);
    bytes = putField(bytes, 231, 'single', block.syncRates(1));
    bytes = putField(bytes, 247, 'single', block.syncRates(2));
    bytes = putField(bytes, 309, 'int32', block.image);
end

function [stored, type] = packed(block)
    types = struct('uint16', 0, 'uint32', 256, 'double', 512, ...
                   'plain', 0, 'zip', 4096, 'lz4', 16384);
    type = hex2dec(block.kind) + types.(block.class) + types.(block.packing);
    if ~isempty(block.stored)
        stored = block.stored;
    elseif strcmp(block.packing, 'zip')
        stored = zipBytes(block.data, 'data_block');
    elseif strcmp(block.packing, 'lz4')
        stored = lz4Bytes(block.data);
    else
        stored = block.data;
    end
end
