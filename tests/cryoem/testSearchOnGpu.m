function tests = testSearchOnGpu()
%TESTSEARCHONGPU The fused kernels against cuFFT, and searches that must be split.
    tests = localfunctions();
end

function assertFusedEqualsPlain(gpu, micrograph, map, eulers, tolerance)
    inputs = {micrograph, map, someOptics(), 'Orientations', eulers, 'Device', gpu};
    fused = lumex.cryoem.search(inputs{:});
    plain = plainSearch(inputs{:});
    context = sprintf('%s %s', mat2str(size(micrograph)), class(micrograph));
    assertClose([fused.score, fused.mean, fused.sd], [plain.score, plain.mean, plain.sd], ...
                tolerance, context);
    differs = fused.psi ~= plain.psi & ~isnan(fused.psi);
    assert(mean(differs(:)) < 1e-4, '%s: other poses', context);
end

function testCufftEqualsDirectSums()
    for gpu = requireGpus()
        micrograph = randn(61, 38);
        [expected, scores] = referenceSearch(micrograph, blobMap(16), someOptics(), ...
                                             mixedEulers(), 0);
        for tile = [30 100]
            r = plainSearch(micrograph, blobMap(16), someOptics(), 'TileSize', tile, ...
                            'Orientations', mixedEulers(), 'Device', gpu);
            assertSearch(r, expected, scores, mixedEulers(), 0, sprintf('tile %d', tile));
        end
    end
end

function testEveryLengthOnBothAxes()
    % The box is so wide that shorter tiles never pay, and only sometimes within an outer stage.
    for gpu = requireGpus()
        map = blobMap(128);
        eulers = mixedEulers();
        for length = reshape((9:16)' * [32 64 128 256], 1, [])
            for shape = [length, 280; 280, length]
                inputs = {randn(shape', 'single'), map, someOptics(), ...
                          'Orientations', eulers([1 4 5 7], :)};
                fused = lumex.cryoem.search(inputs{:}, 'Device', gpu);
                cpu = lumex.cryoem.search(inputs{:}, 'Device', 'cpu');
                assertClose([fused.score, fused.sd], [cpu.score, cpu.sd], 1e-4, mat2str(shape));
            end
        end
    end
end

function testFullSizeAgainstCufft()
    for gpu = requireGpus()
        assertFusedEqualsPlain(gpu, randn(5760, 4092, 'single'), blobMap(200), mixedEulers(), 1e-4);
        assertFusedEqualsPlain(gpu, randn(2048, 2500), blobMap(200), mixedEulers(), 1e-10);
    end
end

function testLittleMemoryGivesTheSameScores()
    for gpu = requireGpus()
        inputs = {randn(700, 900, 'single'), blobMap(48), someOptics(), ...
                  'Orientations', mixedEulers(), 'Device', gpu};
        whole = lumex.cryoem.search(inputs{:});
        for mebibytes = {'40', '12'}
            setenv('LUMEX_GPU_MEMORY', mebibytes{1});
            r = lumex.cryoem.search(inputs{:});
            assertClose([r.score, r.mean, r.sd], [whole.score, whole.mean, whole.sd], 1e-4);
        end
        setenv('LUMEX_GPU_MEMORY', '1');
        assertError(@() lumex.cryoem.search(inputs{:}), 'lumex:cryoem:search:gpuMemory');
    end
end
