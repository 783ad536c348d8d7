function bytes = metaBytes(sizes, type, data, varargin)
%METABYTES A MetaImage of these sizes and ElementType, followed by the bytes DATA.
%   Further arguments are keys and values (numbers or text), which add to the header or replace
%   its own; [] removes a key.

    entries = {'ObjectType', 'Image'; 'NDims', numel(sizes); 'DimSize', sizes; ...
               'ElementType', type; 'ElementDataFile', 'LOCAL'};
    for given = reshape(varargin, 2, [])
        row = strcmp(entries(:, 1), given{1});
        if any(row)
            entries(row, :) = given';
        else
            entries = [entries(1:end - 1, :); given'; entries(end, :)];
        end
    end
    text = '';
    for entry = entries(~cellfun('isempty', entries(:, 2)), :)'
        if ~ischar(entry{2})
            entry{2} = strtrim(sprintf('%.17g ', entry{2}));
        end
        text = [text, sprintf('%s = %s\n', entry{:})]; %#ok<AGROW>
    end
    bytes = [uint8(text), data];
end
