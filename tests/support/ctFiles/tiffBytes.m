function bytes = tiffBytes(pages, varargin)
%TIFFBYTES A TIFF file with a page for each plane of an array, or each item of a cell array.
%   A plane's first dimension is the page's columns. Options:
%     'big', 'bigEndian'  true for BigTIFF, or for the most significant byte first
%     'compression'       1 (none), 5 (LZW), 8 (deflate) or 32773 (PackBits)
%     'band'              the rows in each strip
%     'gap'               bytes between strips
%     'tags'              rows of a tag and its value: text, whole numbers, or {[top bottom]}
%     'tagged'            the pages that get those tags; by default all
%     'described'         how many pages get a directory; by default all

    if ~iscell(pages)
        pages = num2cell(pages, [1 2]);
    end
    o = struct('big', false, 'bigEndian', false, 'compression', 1, 'band', 2, 'gap', 0, ...
               'tags', {cell(0, 2)}, 'tagged', 1:numel(pages), 'described', numel(pages));
    for given = reshape(varargin, 2, [])
        o.(given{1}) = given{2};
    end
    o.put = @(values, type) storedBytes(cast(values, type), o.bigEndian);
    types = {'uint32', 'uint16'; 'uint64', 'uint64'};
    [o.offset, o.count] = types{1 + o.big, :};
    opening = {42, [43 8 0]};
    bytes = [uint8('II') + 4 * o.bigEndian, o.put(opening{1 + o.big}, 'uint16')];
    link = numel(bytes);
    bytes = [bytes, o.put(0, o.offset)];
    tags = cell(size(pages));
    for k = 1:numel(pages)
        [bytes, tags{k}] = withPixels(bytes, pages{k}, o);
    end
    for k = 1:o.described
        [bytes, start] = withDirectory(bytes, [tags{k}; o.tags(1:end * any(k == o.tagged), :)], o);
        pointer = o.put(start, o.offset);
        bytes(link + (1:numel(pointer))) = pointer;
        link = numel(bytes) - numel(pointer);
    end
end

function [bytes, tags] = withPixels(bytes, page, o)
    [starts, lengths] = deal([]);
    for top = 1:o.band:size(page, 2)
        coded = storedBytes(page(:, top:min(end, top + o.band - 1)), o.bigEndian);
        coded = encoded(coded, o.compression);
        starts(end + 1) = numel(bytes); %#ok<AGROW>
        lengths(end + 1) = numel(coded); %#ok<AGROW>
        bytes = [bytes, coded, zeros(1, o.gap, 'uint8')]; %#ok<AGROW>
    end
    format = 1 + strncmp(class(page), 'int', 3) + 2 * isfloat(page);
    tags = {256, size(page, 1); 257, size(page, 2); 258, 8 * numel(storedBytes(page(1))); ...
            259, o.compression; 262, 1; 273, starts; 278, o.band; 279, lengths; 339, format};
end

function bytes = encoded(bytes, compression)
    if compression == 8
        bytes = zlibBytes(bytes);
    elseif compression == 32773
        bytes = reshape([0 * bytes; bytes], 1, []);
    elseif compression == 5
        % Clearing the table before each byte keeps every code at nine bits.
        codes = [reshape([256 + 0 * double(bytes); double(bytes)], 1, []), 257];
        bits = reshape(dec2bin(codes, 9)' == '1', 1, []);
        bits(end + 1:8 * ceil(end / 8)) = false;
        bytes = uint8(2 .^ (7:-1:0) * reshape(bits, 8, []));
    end
end

function [bytes, start] = withDirectory(bytes, tags, o)
    width = numel(o.put(0, o.offset));
    [~, kept] = unique([tags{:, 1}], 'last');
    entries = o.put(numel(kept), o.count);
    for tag = tags(kept, :)'
        if ischar(tag{2})
            [type, value, count] = deal(2, [uint8(tag{2}), 0], numel(tag{2}) + 1);
        elseif iscell(tag{2})
            [type, value, count] = deal(5, o.put(tag{2}{1}, 'uint32'), 1);
        elseif all(tag{2} < 65536)
            [type, value, count] = deal(3, o.put(tag{2}, 'uint16'), numel(tag{2}));
        else
            [type, value, count] = deal(4, o.put(tag{2}, 'uint32'), numel(tag{2}));
        end
        if numel(value) > width
            [bytes, value] = deal([bytes, value], o.put(numel(bytes), o.offset));
        end
        value(end + 1:width) = 0;
        head = [o.put([tag{1}, type], 'uint16'), o.put(count, o.offset)];
        entries = [entries, head, value]; %#ok<AGROW>
    end
    start = numel(bytes);
    bytes = [bytes, entries, o.put(0, o.offset)];
end
