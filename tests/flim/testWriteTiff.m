function tests = testWriteTiff()
%TESTWRITETIFF lumex.flim.writeTiff writes float32 pages, and harms no file when it fails.
    tests = localfunctions;
end

function images = pagesOf(file)
% Follows the TIFF 6.0 specification, since not every host's imread keeps floats.
    bytes = readBytes(file);
    at = @(offset, count, type, width) typecast(bytes(offset + (1:count * width)), type);
    assertEqual(bytes(1:4), uint8([73 73 42 0]));
    images = single([]);
    directory = double(at(4, 1, 'uint32', 4));
    while directory > 0
        entries = directory + 2 + 12 * (0:double(at(directory, 1, 'uint16', 2)) - 1);
        tag = @(code) valuesOf(at, entries(arrayfun(@(k) at(k, 1, 'uint16', 2), entries) == code));
        % Bits a sample, compression (none), samples a pixel and their format (float).
        assertEqual([tag(258), tag(259), tag(277), tag(339)], [32 1 1 3]);
        strips = arrayfun(@(offset, count) at(offset, count / 4, 'single', 4), ...
                          tag(273), tag(279), 'UniformOutput', false);
        images = cat(3, images, reshape([strips{:}], tag(256), tag(257))');
        directory = double(at(entries(end) + 12, 1, 'uint32', 4));
    end
end

function values = valuesOf(at, entry)
    width = 2 * (double(at(entry + 2, 1, 'uint16', 2)) - 2);
    count = double(at(entry + 4, 1, 'uint32', 4));
    offset = entry + 8;
    if count * width > 4
        offset = double(at(offset, 1, 'uint32', 4));
    end
    values = double(at(offset, count, sprintf('uint%d', 8 * width), width));
end

function testEveryShapeKeepsItsOrientation()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    for shape = {[1 1], [1 7], [7 1], [3 5], [71 13 3], [32 5], [2 3 2 2]}
        images = randn(shape{1});
        lumex.flim.writeTiff(file, images);
        assertEqual(pagesOf(file), single(images(:, :, :)), mat2str(shape{1}));
    end
end

function testEveryClassIsWrittenUnscaled()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    values = [NaN Inf -Inf; -2.5 0 70000];
    for type = [{'double', 'single'}, integerClasses()]
        lumex.flim.writeTiff(file, cast(values, type{1}));
        assertEqual(pagesOf(file), single(cast(values, type{1})), type{1});
    end
    lumex.flim.writeTiff(file, values > 0);
    assertEqual(pagesOf(file), single(values > 0));
end

function testARefusalLeavesTheOldFileAndNoOther()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    id = 'lumex:flim:writeTiff:';
    writeBytes(file, 'old');
    assertError(@() lumex.flim.writeTiff(file, zeros(3, 0)), [id 'badSize'], 'images', '3x0');
    assertError(@() lumex.flim.writeTiff(file, 1i), [id 'badClass'], 'images');
    assertError(@() lumex.flim.writeTiff(ones(3), file), [id 'badClass'], 'file');
    assertError(@() lumex.flim.writeTiff(fileparts(file), 1), [id 'cannotWrite'], 'folder');
    assertError(@() lumex.flim.writeTiff('', 1), [id 'cannotWrite']);
    missing = fullfile([file '%d'], 'a.tif');
    assertError(@() lumex.flim.writeTiff(missing, 1), [id 'cannotWrite'], missing);
    assertEqual(char(readBytes(file)), 'old');
    listing = dir(fileparts(file));
    assertEqual(sort({listing.name}), {'.', '..', 'data'});
end
