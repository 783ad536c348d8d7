function tests = testReconstructMeasured()
%TESTRECONSTRUCTMEASURED The Helsinki Tomography Challenge's limited-angle scans of two discs.
    tests = localfunctions;
end

function [proj, g] = measuredScan(name)
    file = load(dataFile(['ct/real/htc2022_' name '.mat']));
    scan = file.CtDataLimited.parameters;
    g = lumex.ct.geometry(scan.distanceSourceOrigin, scan.distanceSourceDetector, scan.angles);
    proj = lumex.ct.grid([560 1], scan.pixelSizePost);
    proj.data = reshape(single(file.CtDataLimited.sinogram'), 560, 1, []);
end

function testSirtMatchesRtk(device)
    for row = {'tb_90deg', 0.02877, 0.04829; 'ta_sparse_example', 0.02207, 0.04235}'
        [name, residual, peak] = row{:};
        [proj, g] = measuredScan(name);
        expected = lumex.ct.readImage(dataFile(['ct/real/htc2022_' name '_sirt30.mha']));
        [vol, info] = lumex.ct.reconstruct(proj, g, expected, 'Method', 'sirt', ...
            'Iterations', 30, 'NonNegative', true, 'Device', device, 'Progress', false);
        assertClose([info.residual(end), max(vol.data(:))], [residual, peak], 1e-5, name);
        assertClose(vol.data, expected.data, 1e-3 * peak, name);
        inner = {3:126, ':', 3:126};
        assertClose(vol.data(inner{:}), expected.data(inner{:}), 1e-4 * peak, name);
    end
end

function testTheDiscResemblesItsSegmentation(device)
% 60 degrees smear the holes, but must put them nearer to their places than to any mirror image's.
    requireImageFiles();
    [proj, g] = measuredScan('ta_sparse_example');
    mask = imread(dataFile('ct/real/htc2022_ta_full_recon_fbp_seg.png')) > 0;
    mask = squeeze(mean(mean(reshape(mask, 4, 128, 4, 128), 1), 3));
    mirrored = {flipud(mask), fliplr(mask), rot90(mask, 2)};
    mirrored = [mirrored, cellfun(@transpose, [mirrored, {mask}], 'UniformOutput', false)];
    for row = {'cgls', 12; 'ossart', 4; 'tv', 20}'
        vol = lumex.ct.reconstruct(proj, g, lumex.ct.grid([128 1 128], 0.593289), ...
            'Method', row{1}, 'Iterations', row{2}, 'NonNegative', true, 'Device', device, ...
            'Progress', false);
        picture = double(squeeze(vol.data))';
        likeness = @(other) corr(picture(:), other(:));
        assert(likeness(mask) > max(0.68, 0.05 + max(cellfun(likeness, mirrored))), row{1});
    end
end
