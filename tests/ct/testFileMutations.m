function tests = testFileMutations()
%TESTFILEMUTATIONS A damaged file gives a result or a clear error, and never a crash.
    tests = localfunctions;
end

function files = samples()
% Rows of a reader's name and a sound file.
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    lumex.ct.writeGeometry(file, variedGeometry(2, 1000));
    data = randomValues([3 3 2], 'uint16');
    field = @(bytes, varargin) metaBytes([3 1 3], 'MET_USHORT', bytes, varargin{:}, ...
        'ElementNumberOfChannels', 2, 'ElementSpacing', [1 2 3], 'Offset', [4 5 6], ...
        'TransformMatrix', [0 1 0, 0 0 -1, 1 0 0]);
    tags = {270, sprintf('ImageJ=1\nimages=2\nunit=mm\nxorigin=2'); 282, {[3 1]}};
    files = {'readGeometry', readBytes(file)
             'readImage', field(storedBytes(data))
             'readImage', field(zlibBytes(storedBytes(data)), 'CompressedData', 'True')
             'readImage', tiffBytes(data, 'tags', tags, 'tagged', 1)
             'readImage', tiffBytes(data, 'compression', 5, 'big', true)
             'readImage', tiffBytes(single(data), 'compression', 8, 'tags', {317, 3})
             'readImage', tiffBytes(data, 'compression', 32773, 'bigEndian', true)};
end

function bytes = mutated(bytes)
% Changes a number in the text as often as a byte, since few bytes leave it a number.
    extremes = {'0', '-1', '1', '2', '999', '4294967296', '1e19', '1e308', '1e-320', 'nan', ''};
    for change = 1:randi(2)
        [starts, ends] = regexp(char(min(bytes, 127)), '(?<=[ >=])-?[\d.]+');
        if rand() < 0.5 && ~isempty(starts)
            k = randi(numel(starts));
            extreme = uint8(extremes{randi(numel(extremes))});
            bytes = [bytes(1:starts(k) - 1), extreme, bytes(ends(k) + 1:end)];
        else
            place = randi(numel(bytes));
            bytes(place) = bitxor(bytes(place), randi(2^randi(8) - 1));
        end
    end
end

function [result, reason] = attempt(name, file, bytes)
    [result, reason] = deal([], '');
    writeBytes(file, bytes);
    try
        result = feval(['lumex.ct.' name], file);
    catch failure
        reason = strrep(failure.identifier, ['lumex:ct:' name ':'], '');
        known = {'unknownFormat', 'truncated', 'badFile', 'unsupported', 'tooLarge', ...
                 'unequalSlices', 'cannotRead'};
        assert(ismember(reason, known), '%s: %s', failure.identifier, failure.message);
        assertMentions(failure.message, fileparts(file));
    end
end

function yes = isSound(result)
    if isfield(result, 'matrices')
        yes = all(isfinite(result.matrices(:)));
    else
        yes = ~isempty(result.data) && all(result.spacing > 0) && ...
              all(isfinite([result.spacing, result.origin]));
    end
end

function testMutations()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    warning('off', 'all');
    for sample = samples()'
        [name, bytes] = sample{:};
        reasons = cell(1, 120);
        for trial = 1:numel(reasons)
            [result, reasons{trial}] = attempt(name, file, mutated(bytes));
            assert(~isempty(reasons{trial}) || isSound(result), 'trial %d', trial);
        end
        % Both outcomes must occur, or the changes reach too little of the reader.
        assert(all(ismember({'', 'badFile'}, reasons)));
    end
end

function testEveryTruncationIsRefused()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    for sample = samples()'
        [name, bytes] = sample{:};
        % A cut in the opening text may look like another fault; a last line feed is not needed.
        opening = max([4, strfind(char(bytes), 'LOCAL') + 5, strfind(char(bytes), '"3">') + 3]);
        last = numel(bytes) - 1 - strcmp(name, 'readGeometry');
        for kept = unique([0:10, last - (0:10), randi(last, 1, 60)])
            [~, reason] = attempt(name, file, bytes(1:kept));
            assert(strcmp(reason, 'truncated') || (kept < opening && ~isempty(reason)), ...
                   '%d of %d bytes gave ''%s''', kept, numel(bytes), reason);
        end
    end
end
