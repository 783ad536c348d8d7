function tests = testRegionFiles()
%TESTREGIONFILES lumex.csdd.readRegions and lumex.csdd.writeRegions.
    tests = localfunctions;
end

function [text, contents] = sample()
    text = sprintf('3\n2\n9.125 0 0.5 -0.25 0.25 7 0 255\n1200.5 31 0.0625 0 0.0625 1.5 -2 3\n');
    contents = {[10.125 1201.5; 1 32; 4 16; 4 0; 8 16], [7 1.5; 0 -2; 255 3]};
end

function contents = readBoth(file)
    [frames, D] = lumex.csdd.readRegions(file);
    contents = {frames, D};
end

function contents = readText(text)
    contents = readAsFile(@readBoth, text);
end

function testTheFormatIsOxfords()
    [text, contents] = sample();
    assertEqual(readText(text), contents);
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    lumex.csdd.writeRegions(file, contents{:});
    assertEqual(fileread(file), text);
    lumex.csdd.writeRegions(file, single([100; 40; 8]));
    assertEqual(fileread(file), sprintf('1.0\n1\n99 39 0.0078125 0 0.0078125\n'));
end

function testALengthOfOneOrZeroStandsForNoDescriptor()
    for header = {'1.0', '1', '0', '1.000000e+00'}
        assertEqual(readText(sprintf('%s\n1\n4 2 1 0 0.5\n', header{1})), ...
            {[5; 3; 1; 0; 2], zeros(0, 1)});
    end
    assertEqual(readText(sprintf('1,0;;;;\n0;;;;\n')), {zeros(5, 0), []});
end

function testRoundTrips()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    for count = [0 1 37]
        frames = randomEllipses(count, [3000 4000]);
        wide = randn(13, count) .* 10.^randi([-30 30], 13, count);
        short = rand(min(count, 1), count);
        for D = {zeros(0, count), short, wide, single(wide), int32(wide), wide > 0}
            lumex.csdd.writeRegions(file, frames, D{1});
            [framesRead, descriptors] = lumex.csdd.readRegions(file);
            assertEqual(framesRead(1:2, :), frames(1:2, :));
            assertClose(framesRead, frames, 1e-13);
            assertEqual(cast(descriptors, class(D{1})), D{1});
        end
    end
end

function testFilesAsPeopleSaveThem()
    [text, contents] = sample();
    lf = sprintf('\n');
    withCommas = strrep(text, '.', ',');
    variants = {strrep(text, lf, sprintf('\r\n')), strrep(text, lf, sprintf('\r')), ...
        text(1:end - 1), [239 187 191 double(text)], [255 254 kron(double(text), [1 0])], ...
        strrep(text, ' ', sprintf('\t')), strrep(text, ' ', '   '), strrep(text, ' ', ', '), ...
        strrep(strrep(text, ' ', ','), lf, [',,' lf ',,,' lf]), strrep(text, ' ', '|'), ...
        withCommas, strrep(withCommas, ' ', ';'), strrep(text, '1200', '1,200'), ...
        regexprep(text, '(\S+)', '"$1"'), strrep(text, lf, [' # 1 2' lf lf]), ...
        ['Boat 1, run 2.5' lf text 'Total 2' lf], [text(1:4) 'u v a b c' lf text(5:end)], ...
        ['3 2' text(4:end)], regexprep(text, ' (7|255|1\.5)', [lf ' $1']), ...
        strrep(text, '0.0625', '6.25E-02'), strrep(text, lf, [';;' lf]), ...
        regexprep(text, '([^\n]+)', '"$1"'), regexprep(withCommas, '([^\n]+)', '"$1"')};
    for k = 1:numel(variants)
        assertEqual(readText(variants{k}), contents, sprintf('variant %d', k));
    end
end

function testDamageIsNamedWithItsLine()
    text = sample();
    cases = {'', 'truncated', {'no header'}
             sprintf('Dear reader,\nno regions.\n'), 'badFile', {'no header'}
             text(5:end), 'badFile', {'line 1', 'number of regions'}
             ['2.5' text(2:end)], 'badFile', {'line 1', 'whole number'}
             ['3 1e15' text(4:end)], 'badFile', {'line 1', 'whole number'}
             ['3 9999999' text(4:end)], 'truncated', {'9999999 regions', 'after 2'}
             ['3 1' text(4:end)], 'badFile', {'line 3', 'header counts 1'}
             ['1.0' text(2:end)], 'badFile', {'line 3', '8 numbers'}
             text(1:end - 3), 'truncated', {'line 4', 'region 2 has 7'}
             strrep(text, ' 255', ''), 'badFile', {'line 3', 'region 1 has 7'}
             strrep(text, '255', 'NaN'), 'badFile', {'line 3', '''NaN'''}
             strrep(text, '255', '2%d\n'), 'badFile', {'line 3', '''2%d\n'''}
             strrep(text, '255', '1,255'), 'badFile', {'line 3', 'thousands'}
             strrep(text, '-0.25', '-0.5'), 'badFile', {'line 3', 'no ellipse'}
             [137 80 78 71 0 1], 'badFile', {'not text'}};
    for k = 1:size(cases, 1)
        assertError(@() readText(cases{k, 1}), ['lumex:csdd:readRegions:' cases{k, 2}], ...
            cases{k, 3}{:});
    end
    assertError(@() readBoth('no %s file'), 'lumex:csdd:readRegions:cannotRead', 'no %s file');
end

function testAnyCutOrChangedByteGivesRegionsOrARefusal()
    text = sample();
    for k = 1:numel(text)
        changed = text;
        changed(k) = char(randi([9 126]));
        for damaged = {text(1:k - 1), changed}
            try
                reason = mat2str(cellfun(@(x) size(x, 2), readText(damaged{1})));
            catch failure
                reason = regexprep(failure.identifier, '.*:', '');
            end
            assert(ismember(reason, {'[2 2]', 'badFile', 'truncated'}), '%s', damaged{1});
        end
    end
end

function testARefusedWriteLeavesTheOldFile()
    id = 'lumex:csdd:writeRegions:';
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes(file, 'old');
    frames = [4 5; 6 7; 1 2];
    fn = @lumex.csdd.writeRegions;
    assertError(@() fn(file, frames'), [id 'badSize'], 'frames');
    assertError(@() fn(file, frames, ones(2, 3)), [id 'badSize'], 'D', '2 frames');
    assertError(@() fn(file, frames, [1 2; 3 Inf]), [id 'badValue'], 'D(2, 2)');
    assertError(@() fn(file, [1; 1; 1e300; 0; 1e-310]), [id 'badValue'], 'frames(:, 1)', 'thin');
    assertError(@() fn(frames, file), [id 'badClass'], 'file');
    assertError(@() fn(fullfile(file, 'below'), frames), [id 'cannotWrite']);
    assertEqual(fileread(file), 'old');
end

function testProgressMayBeSilencedWithOrWithoutDescriptors()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    for D = {{}, {[1; 2]}}
        lumex.csdd.writeRegions(file, [100; 40; 8], D{1}{:}, 'Progress', false);
        [frames, read] = lumex.csdd.readRegions(file, 'Progress', false);
        assertEqual([frames; read], vertcat([100; 40; 128; 0; 128], D{1}{:}));
    end
end
