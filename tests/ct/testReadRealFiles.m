function tests = testReadRealFiles()
%TESTREADREALFILES Files that ITK and RTK wrote hold what their SOURCES.md says.
    tests = localfunctions;
end

function im = imageIn(name)
    im = lumex.ct.readImage(dataFile(['ct/' name]));
end

function g = geometryIn(name)
    file = dataFile(['ct/' name '.xml']);
    assertEqual(warningOf(@() lumex.ct.readGeometry(file)), '');
    g = lumex.ct.readGeometry(file);
end

function assertCentred(im, sizes, spacing, axes)
    assertEqual(size(im.data), sizes);
    assertClose(im.spacing, spacing, 1e-6);
    assertClose(im.origin(axes), (1 - sizes(axes)) .* im.spacing(axes) / 2, 1e-9);
end

function testProjections()
    stated = {'rtk/tilted_projections', [64 56 60], 4.5, 126.3973, 5854637.8
              'rtk/short_projections', [64 56 60], 4.5, 126.3614, 5848648.2
              'rtk/halffan_projections', [40 56 60], 4.5, 126.4152, 4345592.4
              'rtk/joseph_projections', [64 56 6], 4.5, 131.13647, 588418.86
              'real/head_ct_joseph', [64 56 6], 6, 257955.33, 1.37085485e9};
    for row = stated'
        [name, sizes, pixel, peak, total] = row{:};
        im = imageIn([name '.mha']);
        assertCentred(im, sizes, [pixel pixel 1], 1:2);
        values = double(im.data(:));
        assertClose([max(values) / peak, sum(values) / total], [1 1], 5e-7, name);
    end
end

function testReconstructions()
    stated = {'tilted', [1.019496 0.337039 1.813252]; 'short', [1.020555 0.337301 1.811659]
              'halffan', [1.019536 0.336047 1.846452]};
    for row = stated'
        im = imageIn(['rtk/' row{1} '_fdk.mha']);
        assertCentred(im, [32 32 32], [4 4 4], 1:3);
        [values, centre] = deal(double(im.data), double(im.data(16:17, 16:17, 16:17)));
        assertClose([mean(centre(:)), mean(values(:)), max(values(:))], row{2}, 1e-6, row{1});
    end
    for row = {'tb_90deg', 0.04829; 'ta_sparse_example', 0.04235}'
        im = imageIn(['real/htc2022_' row{1} '_sirt30.mha']);
        assertCentred(im, [128 3 128], 0.593289 * [1 1 1], 1:3);
        assertClose([min(im.data(:)), max(im.data(:))], [0 row{2}], 5e-6);
    end
    im = imageIn('rtk/tilted_fdk_hann08.mhd');
    assertCentred(im, [32 32 32], [4 4 4], 1:3);
    assertEqual(storedBytes(im.data), readBytes(dataFile('ct/rtk/tilted_fdk_hann08.raw')));
end

function testTheHead()
    im = imageIn('real/head_ct.mha');
    assertCentred(im, [64 64 93], [3.2 3.2 1.5], 1:3);
    assertEqual([min(im.data(:)), max(im.data(:))], int16([0 3926]));
    assertEqual(sum(double(im.data(:))), 193392317);
end

function testTheFieldWarpsThePhantomAsItkDid()
    [phantom, field] = deal(imageIn('rtk/phantom.mha'), imageIn('rtk/dvf.mha'));
    warped = imageIn('rtk/phantom_warped.mha');
    assertCentred(phantom, [32 32 32], [4 4 4], 1:3);
    assertCentred(field, [9 9 9 3], [16 16 16], 1:3);
    assertClose(phantom.data(16, 16, 16), 1.02, 1e-6);
    inner = 4:29;
    [x, y, z] = ndgrid(4 * inner - 66);
    sample = @(values, at, x, y, z) interpn(at, at, at, double(values), x, y, z);
    shift = @(channel) sample(field.data(:, :, :, channel), -64:16:64, x, y, z);
    assertClose(warped.data(inner, inner, inner), ...
                sample(phantom.data, -62:4:62, x + shift(1), y + shift(2), z + shift(3)), 1e-5);
end

function testSyntheticGeometries()
    constants = @(g) unique([g.sid, g.sdd, g.projectionOffset(:, 2), g.outOfPlane, g.inPlane, ...
                             g.sourceOffset], 'rows');
    for row = {'tilted', 60; 'joseph', 6}'
        g = geometryIn(['rtk/' row{1} '_geometry']);
        assertClose(constants(g), [600 1000 -3 3 2 6 -4], 1e-12);
        assertEqual(numel(unique(g.projectionOffset(:, 1))), row{2});
    end
    g = geometryIn('rtk/short_geometry');
    assertEqual(constants(g), [600 1000 0 0 0 0 0]);
    assertClose(g.angles, mod(linspace(100, -110, 60)', 360), 1e-9);
    g = geometryIn('rtk/halffan_geometry');
    assertEqual(g.projectionOffset, repmat([60 0], 60, 1));
end

function testTheElektaGeometry()
    g = geometryIn('real/geometry_elekta');
    assertEqual([g.sid, g.sdd], repmat([1000 1536], 691, 1));
    assertClose(g.angles([1 end]), [179.794693; 180.227798], 1e-6);
    steps = mod(diff(g.angles) + 180, 360) - 180;
    assertEqual([sum(steps > 0), sum(steps == 0)], [1 1]);
    assertClose(max(diff(sort([g.angles; min(g.angles) + 360]))), 0.634674, 1e-6);
    offsets = g.projectionOffset(:, 1);
    assertClose([min(offsets), max(offsets)], [-116.6563 -114.7840], 1e-4);
end
