function tests = testItk()
%TESTITK ITK, RTK and tifffile read our files, and we read theirs.
    tests = localfunctions;
end

function view = viewOf(file)
    view = typecast(readBytes([file '.view']), 'double');
end

function images = sampleImages()
% Rows of a file's name, an image, and whether to compress it.
    image = @(data) struct('data', data, 'spacing', [0.3 1.7 2], 'origin', [-1 / 3, 5, -70]);
    counts = image(randomValues([7 40 3], 'uint16'));
    % Several pieces, each compressed apart.
    large = image(single(randi(50, 301, 203, 11)));
    images = {'ours1.mha', counts, false
              'ours2.mha', large, true
              'ours3.mhd', image(randn(5, 4, 3)), false
              'ours4 b.mhd', image(randomValues([5 4 3], 'int16')), true
              'ours5.mha', image(randn(5, 4, 2, 3, 'single')), true
              'ours6.mha', image(randn(5, 4, 2, 3, 6, 'single')), false
              'ours7.mha', image(randn(5, 4, 2, 1, 6, 'single')), false
              'ours8.tif', counts, false
              'ours9.tif', image(randn(5, 4, 2, 'single')), false};
end

function testBothWays()
% One case, since ITK is slow to load.
    [status, ~] = system('python3 -c "import tifffile, itk; assert ''RTK'' in dir(itk)" 2>&1');
    if status ~= 0
        skip('python3 has no itk-rtk and tifffile');
    end
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    at = @(name) fullfile(fileparts(stem), name);
    geometries = {'ours1.xml', variedGeometry(7, 1000); 'ours2.xml', variedGeometry(5, 0)
                  'ours3.xml', lumex.ct.geometry(1000, 1500, 30, 'InPlane', -3)};
    for row = geometries'
        lumex.ct.writeGeometry(at(row{1}), row{2});
    end
    images = sampleImages();
    for row = images'
        lumex.ct.writeImage(at(row{1}), row{2}, 'Compress', row{3});
    end
    [status, output] = system(sprintf('python3 "%s" "%s" 2>&1', ...
                                      fullfile(fileparts(which('metaBytes')), 'itk_files.py'), ...
                                      fileparts(stem)));
    assert(status == 0, '%s', output);

    for row = geometries'
        [name, g] = row{:};
        assertClose(viewOf(at(name)), reshape(permute(g.matrices, [2 1 3]), 1, []), 1e-8, name);
        copy = lumex.ct.readGeometry(at([name '.copy']));
        assertClose(copy.matrices, g.matrices, 1e-7, name);
    end
    for row = images'
        [name, im] = row{1:2};
        view = viewOf(at(name));
        if strcmp(name(end - 2:end), 'tif')
            view(1:6) = [im.spacing, im.origin];
        end
        interleaved = double(permute(im.data, [4 1 2 3 5]));
        assertEqual(view, [im.spacing, im.origin, size(im.data, 4), interleaved(:)'], name);
    end
    turned = dir(at('theirs*.mh*'));
    pages = dir(at('pages*.tif'));
    assertEqual([numel(turned), numel(pages)], [12 10]);
    for name = {turned.name}
        im = lumex.ct.readImage(at(name{1}));
        along = @(axis) im.origin(axis) + im.spacing(axis) * (0:size(im.data, axis) - 1);
        [x, y, z] = ndgrid(along(1), along(2), along(3));
        assertEqual(im.data, x + 100 * y + 10000 * z, name{1});
    end
    for name = {pages.name}
        im = lumex.ct.readImage(at(name{1}));
        assertEqual(im.data, reshape(uint16(0:37 * 21 * 5 - 1), 37, 21, 5), name{1});
    end
end
