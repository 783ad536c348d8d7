function tests = testWriteMrc()
%TESTWRITEMRC What is written comes back, has a true header, and satisfies mrcfile.
    tests = localfunctions;
end

function [data, header, bytes] = roundTrip(extension, varargin)
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    lumex.cryoem.writeMrc([file extension], varargin{:});
    [data, header] = lumex.cryoem.readMrc([file extension]);
    bytes = readBytes([file extension]);
end

function values = statisticsIn(bytes)
    values = typecast(bytes([77:88, 217:220]), 'single');
end

function testEveryClassComesBack()
    classes = {'single', 'single'; 'double', 'single'; 'int8', 'int8'; 'uint8', 'uint16'
               'int16', 'int16'; 'uint16', 'uint16'; 'int32', 'single'; 'uint64', 'single'
               'logical', 'int8'};
    for row = classes'
        data = cast(randi([0 300], randi(9, 1, 3)) - 40, row{1});
        assertEqual(roundTrip('.mrc', data, 1), cast(data, row{2}), row{1});
    end
    data = complex(randn(5, 4, 3), randn(5, 4, 3));
    assertEqual(roundTrip('.mrc', data, 1), single(data));
    assertEqual(roundTrip('.map.gz', single(data), 1), single(data));
end

function testPixelSizesComeBackExactly()
    for trial = 1:40
        pixelSize = randi(99999) / 10^randi(5);
        [~, header] = roundTrip('.mrc', ones(randi(700), 3, 2), pixelSize);
        assertEqual(header.pixelSize, pixelSize);
    end
    [~, header] = roundTrip('.mrc', ones(4, 3, 2), [1.5 2 0.7]);
    assertEqual(header.pixelSize, [1.5 2 0.7]);
end

function testStacksAndVolumes()
% Rows of the name, the sections, options, and the space group and mz.
    cases = {'.mrc', 5, {}, [1 5]; '.MRCS', 5, {}, [0 1]; '.mrc', 1, {}, [0 1]
             '.mrc', 5, {'Stack', true}, [0 1]; '.mrcs', 5, {'Stack', false}, [1 5]};
    for row = cases'
        [~, header, bytes] = roundTrip(row{1}, ones(4, 3, row{2}), 2, row{3}{:});
        assertEqual(typecast(bytes([89:92, 37:40]), 'int32'), int32(row{4}));
        assertEqual(header.voxelSize, [2 2 2]);
    end
end

function testStatisticsOfManyPiecesFarFromZero()
    data = 1e5 + randn(601, 503) + (1:503) / 100;
    [stored, ~, bytes] = roundTrip('.mrc', data, 1);
    assertEqual(stored, single(data));
    values = double(stored(:));
    expected = [min(values), max(values), mean(values), std(values, 1)];
    assertClose(double(statisticsIn(bytes)) ./ expected, [1 1 1 1], 1e-7);
end

function testStatisticsAreUndeterminedWithoutFiniteReals()
    for odd = {NaN, Inf, -Inf, 1i}
        [stored, ~, bytes] = roundTrip('.mrc', [1 2; 3 odd{1}], 1);
        assertEqual(stored, single([1 2; 3 odd{1}]));
        s = statisticsIn(bytes);
        assert(s(2) < s(1) && s(3) < s(2) && s(4) < 0);
    end
end

function testARefusalLeavesTheOldFile()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    lumex.cryoem.writeMrc(file, 7, 1);
    cases = {[], 1, 'badSize', 'data'; ones(2, 2, 2, 2), 1, 'badSize', 'data'
             'text', 1, 'badClass', 'data'; sparse(2), 1, 'badClass', 'data'
             [NaN 1e39], 1, 'badValue', '1e39'; 1e39i, 1, 'badValue', '1e39'
             1, 0, 'badValue', 'pixelSize'; 1, NaN, 'badValue', 'pixelSize'
             1, -1, 'badValue', 'pixelSize'; 1, 1e-10, 'badValue', 'angstroms'
             1, [], 'badSize', 'pixelSize'; 1, '1', 'badClass', 'pixelSize'};
    for row = cases'
        assertError(@() lumex.cryoem.writeMrc(file, row{1:2}), ...
                    ['lumex:cryoem:writeMrc:' row{3}], row{4});
    end
    assertError(@() lumex.cryoem.writeMrc(file, 1), 'lumex:cryoem:writeMrc:missingArgument', ...
                'pixelSize');
    assertError(@() lumex.cryoem.writeMrc(fullfile(file, 'x'), 1, 1), ...
                'lumex:cryoem:writeMrc:cannotWrite');
    assertEqual(lumex.cryoem.readMrc(file), single(7));
end

function testMrcfileBothWays()
    [status, ~] = system('python3 -c "import mrcfile" 2>&1');
    if status ~= 0
        skip('python3 has no mrcfile');
    end
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    % Rows of a name's end, the data, and whether it is a volume.
    cases = {'1.mrc', randn(7, 5, 3), true; '2.mrcs', randn(7, 5, 3), false
             '3.mrc', [1 NaN; 2 3], false; '4.map.gz', randomValues([7 5 3], 'int16'), true
             '5.mrc', randomValues([7 5], 'uint8'), false; '6.mrc', rand(7, 5) > 0.5, false
             '7.mrc', randn(7, 5, 2) + 1i, true; '8.mrc', zeros(3), false
             '9.mrc', randomValues([7 5], 'int8'), false; '10.mrc', [1 Inf], false};
    files = strcat(stem, cases(:, 1));
    cellfun(@(file, data) lumex.cryoem.writeMrc(file, data, 1.31), files, cases(:, 2));
    script = fullfile(fileparts(which('mrcBytes')), 'mrcfile_view.py');
    [status, output] = system(['python3', sprintf(' "%s"', script, files{:}), ' 2>&1']);
    assert(status == 0, '%s', output);
    viewOf = @(file) typecast(readBytes([file '.view']), 'double')';
    for k = 1:numel(files)
        data = single(cases{k, 2}(:));
        expected = [cases{k, 3}; 1.31; 1.31; 1.31; real(data); imag(data)];
        assertClose(viewOf(files{k}), expected, 1e-6, files{k});
    end

    theirs = fullfile(fileparts(stem), 'theirs.mrc');
    [data, header] = lumex.cryoem.readMrc(theirs);
    assertEqual(data, single(reshape(viewOf(theirs), 512, 32, 4)));
    assertClose(header.pixelSize, 1.31, 1e-6);
end
