function tests = testSdt()
%TESTSDT lumex.flim.read on Becker & Hickl SDT files.
    tests = localfunctions;
end

function d = readSdt(bytes, varargin)
    if isstruct(bytes)
        bytes = sdtBytes(bytes);
    end
    d = readAsFile(@lumex.flim.read, bytes, varargin{:});
end

function counts = countsOf(varargin)
    d = readSdt(varargin{:});
    counts = d.counts;
end

function counts = randomCounts(varargin)
    counts = uint16(randi(900, varargin{:}));
end

function assertRefused(bytes, reason, varargin)
    assertError(@() readSdt(bytes), ['lumex:flim:read:' reason], varargin{:});
end

function testTheBeads()
    file = dataFile('flim/bigger_beads_2.1ns.sdt');
    d = lumex.flim.read(file);
    assertEqual({class(d.counts), size(d.counts), d.frequency}, {'uint16', [256 256 256], NaN});
    assertClose(d.binWidth, 0.03908873, 1e-8);
    intensity = sum(d.counts, 3, 'double');
    decay = reshape(sum(sum(d.counts, 1, 'double'), 2), 1, []);
    assertEqual([sum(decay), max(decay), decay(46)], [5005639 80856 80856]);
    assertEqual(find(decay), 14:241);
    assertEqual([max(intensity(:)), intensity(122, 116), intensity(116, 122)], [2612 2612 0]);
    d = lumex.flim.read(file, 'Frequency', 80);
    assertEqual(d.frequency, 80);
end

function testTheSingleCurve()
    d = lumex.flim.read(dataFile('flim/temporal.sdt'));
    assertEqual(size(d.counts), [1 1 4096]);
    decay = double(d.counts(:));
    assertEqual([sum(decay), max(decay), decay(488)], [505496 5645 5645]);
    assertClose(d.binWidth, 0.8145315e-3, 1e-10);
    assertClose(d.frequency, 20.10, 0.005);
end

function testEveryClassAndPacking()
    scales = struct('uint16', 70, 'uint32', 4e6, 'double', pi);
    for type = fieldnames(scales)'
        counts = cast(scales.(type{1}) * randi(900, 11, 9, 19), type{1});
        for packing = {'plain', 'zip', 'lz4'}
            block = sdtBlock(counts, 'packing', packing{1});
            assertEqual(countsOf(block), counts, [type{1} ' ' packing{1}]);
        end
    end
end

function testImagesOfSeveralBands()
    counts = randomCounts(71, 35, 259);
    counts(1:40, :, :) = 0;
    for packing = {'plain', 'lz4'}
        for threads = {'1', '8'}
            setenv('LUMEX_THREADS', threads{1});
            assertEqual(countsOf(sdtBlock(counts, 'packing', packing{1})), counts);
        end
    end
end

function testFramesWhoseColumnsAreWholeCacheLines()
    [first, second] = deal(randomCounts(96, 19, 301), randomCounts(96, 19, 301));
    assertEqual(countsOf(sdtBlock(first)), first);
    assertEqual(countsOf([sdtBlock(first), sdtBlock(second)]), first + second);
    second(70, 18, 300) = 65535;
    assertEqual(countsOf([sdtBlock(first), sdtBlock(second)]), uint32(first) + uint32(second));
end

function testRandomShapes()
    for trial = 1:25
        counts = randomCounts(randi(70), randi(20), randi([2 40]));
        assertEqual(countsOf(sdtBlock(counts)), counts, mat2str(size(counts)));
    end
end

function testAFrameFromTheLz4Library()
    % Made by liblz4, with matches, the content's size and a checksum.
    frame = ['04224d186c40f0000000000000000917000000a40000030084032900070001000f1000c6500000' ...
             '0000000000000089963aaf'];
    frame = uint8(hex2dec(reshape(frame, 2, [])'))';
    counts = repmat(reshape(uint16([0 3 900 41 7 0 0 0]), 1, 1, 8), 3, 5);
    assertEqual(countsOf(sdtBlock(counts, 'packing', 'lz4', 'stored', frame)), counts);
    frame(23) = 9;
    assertRefused(sdtBlock(counts, 'packing', 'lz4', 'stored', frame), 'badFile', 'damaged');
end

function testThirdPartyArchives()
    counts = permute(reshape(uint16(0:23), 4, 3, 2), [3 2 1]);
    block = sdtBlock(counts, 'packing', 'zip');
    archive = zipBytes(block.data, 'x');
    oversized = zipBytes([block.data, ones(1, 5000)], 'x');
    uncompressed = [putField(archive(1:31), 8, 'uint16', 0), block.data];
    uncompressed = putField(uncompressed, 18, 'uint32', 48);
    lateChecksum = putField(putField(archive, 6, 'uint16', 8), 14, 'uint32', [0 0 0]);
    for stored = {archive(1:end - 1), oversized, uncompressed, lateChecksum}
        block.stored = stored{1};
        assertEqual(countsOf(block), counts);
    end
    block.stored = archive;
    [bytes, start] = sdtBytes(block);
    assertEqual(countsOf(bytes(1:end - 1)), counts);
    assertEqual(countsOf(putField(bytes, start + 6, 'uint32', 0)), counts);
end

function testHeaderVariants()
    counts = randomCounts(2, 3, 4);
    blocks = [sdtBlock(counts), sdtBlock(counts)];
    assertEqual(countsOf(sdtBytes(blocks, 14, 211)), 2 * counts);
    longCount = putField(putField(sdtBytes(blocks), 18, 'int16', 32767), 34, 'uint32', 2);
    assertEqual(countsOf(longCount), 2 * counts);
    assertEqual(countsOf(putField(sdtBytes(blocks), 32, 'uint16', 0)), 2 * counts);
    [bytes, starts] = sdtBytes(blocks);
    assertRefused(putField(bytes, starts(2), 'uint8', [1 1]), 'truncated', 'needs 42949');
end

function testTimeBaseAndTags()
    d = readSdt(sdtBlock(randomCounts(1, 1, 256), 'range', 50e-9, 'gain', 4));
    assertClose(d.binWidth, 0.048828125, 1e-8);
    tags = d.info.tags;
    assertEqual({tags(1:2).name; tags(1:2).value}, ...
                {'ID', 'Title'; 'SPC Setup & Data File', '50% a:b'});
    assertEqual(tags(strcmp({tags.name}, 'tac_g')).value, 4);
    for bins = [32768 65536]
        counts = randomCounts(1, 1, bins);
        assertEqual(countsOf(sdtBlock(counts)), counts);
    end
end

function testOnlyABelievableSyncRateIsUsed()
    counts = randomCounts(2, 3, 4);
    d = readSdt(sdtBlock(counts, 'syncRates', [79.9e6 80.1e6]));
    assertClose(d.frequency, 80, 1e-5);
    for rates = [4e-42 4e-42; -1 -1; 0 0; NaN 8e7; Inf Inf; 1e30 1e30; 2e4 8e7]'
        d = readSdt(sdtBlock(counts, 'syncRates', rates));
        assertEqual(d.frequency, NaN, mat2str(rates));
    end
    d = readSdt(sdtBytes(sdtBlock(counts), 12, 211));
    assertEqual(d.frequency, NaN);
end

function testTheScanSizeComesBeforeTheImageSize()
    counts = randomCounts(3, 5, 4);
    assertEqual(countsOf(sdtBlock(counts, 'image', [3 5 1 1])), counts);
    assertEqual(countsOf(sdtBlock(counts, 'scan', [9 9 1 1], 'image', [5 3 1 1])), counts);
end

function testPaddingIsCropped()
    for stored = [3 8; 4 5; 4 8]'
        counts = randomCounts(stored(1), stored(2), 6);
        block = sdtBlock(counts, 'kind', '69', 'scan', [0 0 0 0], 'image', [5 3 1 1]);
        assertEqual(countsOf(block), counts(1:3, 1:5, :));
    end
    counts = randomCounts(4, 8, 6, 2);
    block = sdtBlock(counts, 'scan', [5 3 2 1]);
    assertEqual(countsOf(block, 'Channel', 2), counts(1:3, 1:5, :, 2));
end

function testCurvesThatFitNoSizeAreAList()
    counts = randomCounts(12, 1, 6);
    assertEqual(countsOf(sdtBlock(counts, 'scan', [0 0 0 0])), counts);
    assertEqual(countsOf(sdtBytes(sdtBlock(counts), 12, 150)), counts);
    % Twelve curves are 3 x 3 with either side padded.
    ambiguous = sdtBlock(counts, 'kind', '69', 'scan', [3 3 1 1]);
    assertEqual(warningOf(@() readSdt(ambiguous)), 'lumex:flim:noImageSize');
end

function testRoutingChannelsWithinABlock()
    counts = randomCounts(3, 5, 7, 6);
    counts(:, :, :, 1:2) = 0;
    for packing = {'plain', 'zip'}
        bytes = sdtBytes(sdtBlock(counts, 'scan', [5 3 3 2], 'packing', packing{1}));
        d = readSdt(bytes);
        assertEqual({d.counts, d.info.channel, d.info.channels}, {counts(:, :, :, 3), 3, 1:6});
        for channel = [1 6]
            assertEqual(countsOf(bytes, 'Channel', channel), counts(:, :, :, channel));
        end
    end
    assertError(@() readSdt(bytes, 'Channel', 7), 'lumex:flim:read:badValue', 'Channel', '5, 6');
    d = readSdt(sdtBlock(0 * counts));
    assertEqual({d.counts, d.info.channel}, {counts(:, :, :, 1), 1});
end

function testTheDefaultChannelHasPhotonsInAnyFrame()
    [first, second] = deal(zeros(70, 60, 64, 4, 'uint16'));
    first(1, 1, 1, 4) = 1;
    second(end, end, end, 2) = 256;
    d = readSdt([sdtBlock(first), sdtBlock(second)], 'Frames', 1);
    assertEqual([d.info.channel, nnz(d.counts)], [2 0]);
end

function testDetectorsAreChannelsAndTheirRepeatsFrames()
    counts = randomCounts(3, 5, 7, 5);
    imageOf = @(k, module, route) sdtBlock(counts(:, :, :, k), 'kind', '69', ...
                                           'module', module, 'number', route);
    summedDecay = sdtBlock(ones(1, 1, 7, 'uint32'), 'kind', '09');
    correlation = sdtBlock(ones(1, 1, 9), 'kind', '29', 'bins', 7);
    bytes = sdtBytes([summedDecay, correlation, imageOf(1, 0, 0), imageOf(2, 0, 1), ...
                      imageOf(3, 1, 0), imageOf(4, 0, 1), imageOf(5, 0, 1)]);
    d = readSdt(bytes);
    assertEqual({d.counts, d.info.channels, d.info.frameCount}, {counts(:, :, :, 1), 1:3, 1});
    assertEqual(countsOf(bytes, 'Channel', 3), counts(:, :, :, 3));
    d = readSdt(bytes, 'Channel', 2, 'Frames', [3 1]);
    assertEqual(d.counts, counts(:, :, :, 2) + counts(:, :, :, 5));
    assertEqual({d.info.frames, d.info.frameCount}, {[1 3], 3});
    assertError(@() readSdt(bytes, 'Frames', 2), 'lumex:flim:read:badValue', 'Frames');
    assertRefused(correlation, 'unsupported', 'no decays');
end

function testSingleCurvesAreListedNotSummed()
    counts = randomCounts(3, 1, 7);
    curve = @(k) sdtBlock(counts(k, :, :), 'kind', '01', 'number', k, 'scan', [0 0 0 0]);
    assertEqual(countsOf([curve(1), curve(2), curve(3)]), counts);
end

function testAChannelHasItsOwnSizeClassAndTimeBase()
    counts = uint32(randomCounts(2, 7, 5));
    d = readSdt([sdtBlock(zeros(3, 5, 4, 'uint16')), sdtBlock(counts, 'gain', 10)]);
    assertEqual(d.counts, counts);
    assertClose([d.info.channel, d.binWidth], [2 1], 1e-6);
end

function testSumsWidenRatherThanWrap()
    for types = {'uint16', 'uint32'; 'uint32', 'double'}
        [narrow, wide] = types{:};
        [first, second] = deal(cast(randi(900, 35, 3, 9), narrow));
        first(20, 2, 5) = intmax(narrow) - second(20, 2, 5);
        assertEqual(countsOf([sdtBlock(first), sdtBlock(second)]), first + second);
        second(20, 2, 5) = second(20, 2, 5) + 1;
        expected = cast(first, wide) + cast(second, wide);
        assertEqual(countsOf([sdtBlock(first), sdtBlock(second)]), expected);
    end
end

function testACountIncrementIsReported()
    block = sdtBlock(randomCounts(2, 3, 4), 'increment', 10);
    assertEqual(warningOf(@() readSdt(block)), 'lumex:flim:countIncrement');
end

function testOptionsForPtuAreRefused()
    block = sdtBlock(randomCounts(2, 3, 4));
    assertRefusals(@(name, value) readSdt(block, name, value), 'lumex:flim:read:', ...
                   {'Bins', 2, 'badValue'; 'Sinusoidal', 80, 'badValue'});
end

function testInconsistentFilesNameTheCause()
    counts = randomCounts(3, 5, 8);
    [bytes, start] = sdtBytes(sdtBlock(counts));
    assertRefused(bytes(1:end - 1), 'truncated', 'data of block 1');
    assertRefused(bytes(1:start + 5), 'truncated', 'header of block 1');
    assertRefused(bytes(1:40), 'truncated', 'its header');
    assertRefused(putField(bytes, start + 12, 'int16', 4), 'badFile', 'description 5');
    assertRefused(putField(bytes, start + 10, 'uint16', 768), 'unsupported', 'data type');
    assertRefused(sdtBlock(counts, 'gain', 0), 'badFile', 'gain of 0');
    assertRefused(sdtBlock(counts, 'bins', 7), 'badFile', 'curves of 7 bins');
    assertRefused(sdtBytes(sdtBlock(counts), 15, 70), 'badFile', 'time base');
    looped = putField(putField(bytes, 18, 'int16', 30000), start + 6, 'uint32', start);
    assertRefused(looped, 'badFile', 'backwards');
    endless = putField(putField(bytes, 18, 'int16', 32767), 34, 'uint32', 4e9);
    assertRefused(endless, 'tooLarge', 'blocks');
end

function testDamagedArchives()
    counts = randomCounts(3, 5, 8);
    [bytes, start] = sdtBytes(sdtBlock(counts, 'packing', 'zip'));
    archive = start + 22;
    assertRefused(bytes(1:archive + 100), 'truncated', 'block 1');
    assertRefused(putField(bytes, archive, 'uint8', 0), 'badFile', 'ZIP');
    assertRefused(putField(bytes, archive + 6, 'uint16', 1), 'unsupported', 'encrypted');
    assertRefused(putField(bytes, archive + 8, 'uint16', 12), 'unsupported', 'method 12');
    assertRefused(putField(bytes, archive + 14, 'uint32', 1), 'badFile', 'checksum');
    assertRefused(putField(bytes, start + 18, 'uint32', 480), 'truncated', '480 bytes');
    % No deflate stream this short can hold 4 GB, so nothing that large is allocated.
    assertRefused(putField(bytes, start + 18, 'uint32', 4e9), 'truncated', 'data of block 1');
    padded = [putField(bytes, start + 18, 'uint32', 4e6), zeros(1, 5000)];
    assertRefused(padded, 'badFile', 'cannot hold');
end
