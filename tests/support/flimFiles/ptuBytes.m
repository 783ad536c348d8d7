function bytes = ptuBytes(events, varargin)
%PTUBYTES A PTU file: by default, a MultiHarp's point measurement at 80 MHz in 25 bins.
%   ptuBytes(EVENTS) takes the rows of ptuRecords, or finished uint32 records.
%   ptuBytes(EVENTS, NAME, VALUE, ...) sets tags. The class of VALUE gives the type: int64,
%   double, logical or char; [] removes the tag, and {INDEX, TYPE, BYTES} adds any other.
%   The name 'Image' with [rows columns] stands for the tags of an image as ptuScan marks it.

    tags = {'Measurement_Mode', int64(3)
            'Measurement_SubMode', int64(0)
            'MeasDesc_Resolution', 0.5e-9
            'MeasDesc_GlobalResolution', 12.5e-9
            'TTResult_SyncRate', int64(80e6)
            'TTResultFormat_TTTRRecType', int64(hex2dec('00010307'))
            'TTResultFormat_BitsPerRecord', int64(32)};
    changes = reshape(varargin, 2, [])';
    isImage = strcmp(changes(:, 1), 'Image');
    if any(isImage)
        changes = [imageTags(int64(changes{isImage, 2})); changes(~isImage, :)];
    end
    tags = [tags; changes];
    records = events;
    if ~isa(events, 'uint32')
        type = tags{find(strcmp(tags(:, 1), 'TTResultFormat_TTTRRecType'), 1, 'last'), 2};
        records = ptuRecords(events, type);
    end
    tags = [{'TTResult_NumberOfRecords', int64(numel(records))}; tags];

    bytes = [uint8('PQTTTR'), 0, 0, uint8('1.0.00'), 0, 0];
    for k = 1:size(tags, 1)
        [name, value] = tags{k, :};
        if iscell(value) || ~(isempty(value) || any(strcmp(name, tags(k + 1:end, 1))))
            bytes = [bytes, tagBytes(name, value)]; %#ok<AGROW>
        end
    end
    last = tagBytes('Header_End', {-1, 'FFFF0008', zeros(1, 8, 'uint8')});
    bytes = [bytes, last, bytesOf(records, 'uint32')];
end

function tags = imageTags(extent)
    tags = {'Measurement_SubMode', int64(3)
            'ImgHdr_Dimensions', int64(3)
            'ImgHdr_PixY', extent(1)
            'ImgHdr_PixX', extent(2)
            'ImgHdr_LineStart', int64(1)
            'ImgHdr_LineStop', int64(2)
            'ImgHdr_Frame', int64(3)};
end

function bytes = tagBytes(name, value)
    switch class(value)
        case 'int64'
            value = {-1, '10000008', bytesOf(value, 'int64')};
        case 'double'
            value = {-1, '20000008', bytesOf(value, 'double')};
        case 'logical'
            value = {-1, '00000008', bytesOf(-value, 'int64')};
        case 'char'
            value = {-1, '4001FFFF', [uint8(value), zeros(1, 8 - mod(numel(value), 8))]};
    end
    [place, type, content] = value{:};
    if strcmp(type(5:end), 'FFFF')
        content = [bytesOf(numel(content), 'int64'), content];
    end
    bytes = [uint8(name), zeros(1, 32 - numel(name)), bytesOf(place, 'int32'), ...
             bytesOf(hex2dec(type), 'uint32'), content];
end
