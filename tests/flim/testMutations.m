function tests = testMutations()
%TESTMUTATIONS A damaged file gives a data set or a clear error, and never a crash.
    tests = localfunctions;
end

function bytes = ptuImage(type)
    photons = [randi(6, 60, 1), randi(3000, 60, 1), randi(2, 60, 1), randi(28, 60, 1) - 1];
    bytes = ptuBytes(ptuScan(photons, [3 3], 2900, 200), 'Image', [3 5], ...
                     'TTResultFormat_TTTRRecType', int64(hex2dec(type)), 'File_Comment', 'text', ...
                     'ImgHdr_BiDirect', true, 'ImgHdr_SinCorrection', int64(80));
end

function bytes = sdtImages(packing)
    counts = uint16(randi(4, 3, 5, 8, 2));
    bytes = sdtBytes(repmat(sdtBlock(counts, 'packing', packing), 1, 2), 15, 330);
end

function bytes = mutated(bytes)
    % Most of a header is zeros that nothing reads, so bytes that are in use get half the changes.
    used = find(bytes);
    extremes = [0 1 127 128 255];
    for change = 1:randi(3)
        place = randi(numel(bytes));
        if rand() < 0.5
            place = min(used(randi(numel(used))) + randi(4) - 1, numel(bytes));
        end
        switch randi(3)
            case 1
                bytes(place) = bitxor(bytes(place), 2^randi([0 7]));
            case 2
                bytes(place) = randi([0 255]);
            case 3
                bytes(place:min(end, place + randi(4) - 1)) = extremes(randi(5));
        end
    end
end

function [d, reason] = attempt(name, file, bytes)
    [d, reason] = deal([], '');
    writeBytes(file, bytes);
    try
        d = feval(['lumex.flim.' name], file);
    catch failure
        pattern = ['^lumex:flim:' name ':(unknownFormat|truncated|badFile|unsupported|tooLarge)$'];
        reason = regexp(failure.identifier, pattern, 'match', 'once');
        assert(~isempty(reason), '%s: %s', failure.identifier, failure.message);
        assertMentions(failure.message, file);
        return
    end
    assert(~isempty(d.counts) && d.binWidth > 0 && isfinite(d.binWidth) && ~(d.frequency <= 0));
end

function assertSurvivesMutations(name, bytes)
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    warning('off', 'all');
    reasons = cell(1, 300);
    for trial = 1:numel(reasons)
        [~, reasons{trial}] = attempt(name, file, mutated(bytes));
    end
    % Both outcomes must occur, or the changes reach too little of the reader.
    assert(ismember('', reasons) && ismember(['lumex:flim:' name ':badFile'], reasons));
end

function assertTruncationsLoseNothingSilently(bytes)
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    whole = attempt('read', file, bytes);
    for kept = [0:50, randi(numel(bytes) - 1, 1, 80), numel(bytes) - (1:20)]
        [d, reason] = attempt('read', file, bytes(1:kept));
        if isempty(reason)
            % The end of an archive holds no counts.
            assertEqual(d.counts, whole.counts);
        elseif kept >= 34
            assertEqual(reason, 'lumex:flim:read:truncated', sprintf('%d bytes', kept));
        end
    end
end

function testPtuMutations()
    assertSurvivesMutations('read', ptuImage('00010303'));
    assertSurvivesMutations('read', ptuImage('00010307'));
end

function testSdtMutations()
    for packing = {'plain', 'zip', 'lz4'}
        assertSurvivesMutations('read', sdtImages(packing{1}));
    end
end

function testTextMutations()
    text = [sprintf('Time [ns];Counts\r\n'), sprintf('%.3f;%d\r\n', [0:0.05:0.95; 1:20])];
    assertSurvivesMutations('readIrf', uint8(text));
end

function testTruncations()
    assertTruncationsLoseNothingSilently(ptuImage('00010307'));
    for packing = {'plain', 'zip', 'lz4'}
        assertTruncationsLoseNothingSilently(sdtImages(packing{1}));
    end
end

function testRandomRecordsAreAllAccountedFor()
    warning('off', 'all');
    for trial = 1:40
        % Photons of channel 1, any markers and overflows, in no order of time.
        kinds = [zeros(1, 30), 65:71, 127];
        kind = reshape(kinds(randi(numel(kinds), 1, 500)), [], 1);
        records = uint32(kind * 2^25 + randi([0, 30 * 2^10], 500, 1));
        d = readAsFile(@lumex.flim.read, ptuBytes(records, 'Image', randi(9, 1, 2)));
        dropped = struct2cell(d.info.dropped);
        assertEqual(sum(double(d.counts(:))) + sum([dropped{:}]), nnz(kind == 0));
    end
end
