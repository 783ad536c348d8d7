function tests = testWriteImage()
%TESTWRITEIMAGE lumex.ct.writeImage.
    tests = localfunctions;
end

function im = imageOf(data)
    im = struct('data', data, 'spacing', 10 .^ (4 * rand(1, 3) - 3), 'origin', 100 * randn(1, 3));
end

function assertRoundTrip(file, im, varargin)
    lumex.ct.writeImage(file, im, varargin{:});
    copy = lumex.ct.readImage(file);
    assertEqual(copy.data, im.data, file);
    assertEqual([copy.spacing, copy.origin], [im.spacing, im.origin], file);
end

function testTheBytesOfAVectorField()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    data = randomValues([5 4 2 3 6], 'single');
    lumex.ct.writeImage([stem '.mhd'], struct('data', data, 'spacing', [0.1 2 3], 'origin', -4));
    assertEqual(readBytes([stem '.raw']), storedBytes(permute(data, [4 1 2 3 5])));
    lines = strcat({'NDims = 4', 'DimSize = 5 4 2 6', 'ElementNumberOfChannels = 3', ...
                    'ElementSpacing = 0.1 2 3 1', 'Offset = -4 -4 -4 0', ...
                    'ElementType = MET_FLOAT', 'ElementDataFile = data.raw'}, {newline});
    assertMentions(fileread([stem '.mhd']), lines{:});
end

function testRoundTripsOfEveryClassAndShape()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    for type = [integerClasses(), {'single', 'double'}]
        assertRoundTrip([stem '.TIFF'], imageOf(randomValues(randi([1 40], 1, 3), type{1})));
        for way = {'.mha', false; '.mha', true; '.mhd', false; '.MHD', true}'
            im = imageOf(randomValues(randi(4, 1, randi([2 5])), type{1}));
            assertRoundTrip([stem way{1}], im, 'Compress', way{2});
        end
    end
    for extension = {'.mha', '.tif'}
        assertRoundTrip([stem extension{1}], imageOf([NaN -Inf; realmin / 2, realmax]));
        lumex.ct.writeImage([stem extension{1}], ...
                            struct('data', [true false], 'spacing', [2 3], 'origin', [4 5]));
        assertEqual(lumex.ct.readImage([stem extension{1}]), ...
                    struct('data', uint8([1 0]), 'spacing', [2 3 1], 'origin', [4 5 0]));
    end
end

function testManyPiecesMakeOneStream()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    file = [stem '.mha'];
    im = imageOf(cat(5, randn(101, 97, 31, 3, 'single'), zeros(101, 97, 31, 3, 'single')));
    assertRoundTrip(file, im, 'Compress', true);
    bytes = readBytes(file);
    assert(numel(bytes) < 0.5 * 4 * numel(im.data));
    header = char(bytes(1:strfind(char(bytes(1:999)), 'LOCAL') + 5));
    claimed = regexp(header, 'CompressedDataSize = (\d+)', 'tokens', 'once');
    assertEqual(str2double(claimed{1}), numel(bytes) - numel(header));
    setenv('LUMEX_THREADS', '1');
    lumex.ct.writeImage(file, im, 'Compress', true);
    assertEqual(readBytes(file), bytes);
    assertRoundTrip(file, imageOf(randomValues([1024 1024 2], 'uint8')), 'Compress', true);
    % Repeats longer than a byte are found too.
    assertRoundTrip(file, imageOf(repmat(randn(50, 1), 1, 4000)), 'Compress', true);
    assert(numel(readBytes(file)) < 0.02 * 8 * 50 * 4000);
end

function testATiffIsCalibratedForImageJ()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    im = struct('data', rand(5, 4, 3), 'spacing', [0.127 30 2], 'origin', [-0.254 45 8]);
    lumex.ct.writeImage([stem '.tif'], im);
    bytes = readBytes([stem '.tif']);
    % It reads a stack's pixels as one run, and drops the keys that it does not know.
    assertEqual(bytes(8 + (1:480)), storedBytes(im.data));
    bytes(strfind(char(bytes), 'lumex')) = '_';
    copy = readAsFile(@lumex.ct.readImage, bytes);
    assertClose([copy.spacing, copy.origin], [im.spacing, im.origin], 1e-7);
end

function testNamesThatAHeaderCouldMistake()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    for name = {'LIST 1', 'local b', ' a = b', '#1 #2', 'a.b.c', '''a'''}
        assertRoundTrip(fullfile(fileparts(stem), [name{1} '.mhd']), imageOf(magic(3)));
    end
    for name = {'%d', newline}
        assertError(@() lumex.ct.writeImage([stem name{1} '.mhd'], imageOf(1)), ...
                    'lumex:ct:writeImage:badValue', '.mha');
    end
end

function testRefusalsLeaveTheOldFiles()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes([stem '.tif'], 'old');
    writeBytes([stem '.mhd'], 'old');
    mkdir([stem '.raw']);
    im = imageOf(1);
    refusals = {'.png', {im}, 'badValue', '.mha'; '.tif', {im, 'Compress', 1}, 'badValue', 'TIFF'
                '.tif', {imageOf(ones(2, 2, 2, 3))}, 'badSize', '2x2x2x3'
                '.mhd', {imageOf(ones(1, 1, 1, 1, 1, 2))}, 'badSize', 'im.data'
                '.mhd', {imageOf([])}, 'badSize', 'im.data'
                '.mhd', {imageOf(1i)}, 'badClass', 'im.data'; '.mhd', {1}, 'badClass', 'struct'
                '.mhd', {rmfield(im, 'origin')}, 'missingField', 'origin'
                '.mhd', {setfield(im, 'spacing', [1 1 0])}, 'badValue', 'im.spacing'
                '.mhd', {im}, 'cannotWrite', 'data.raw'; '/a.mha', {im}, 'cannotWrite', 'a.mha'};
    for row = refusals'
        assertError(@() lumex.ct.writeImage([stem row{1}], row{2}{:}), ...
                    ['lumex:ct:writeImage:' row{3}], row{4});
    end
    assertEqual([fileread([stem '.tif']), fileread([stem '.mhd'])], 'oldold');
    left = dir(fileparts(stem));
    assertEqual(setdiff({left.name}, {'.', '..'}), {'data.mhd', 'data.raw', 'data.tif'});
end
