function tests = testEveryKernelSearch()
%TESTEVERYKERNELSEARCH Launches each kernel of a search on little data, for the sanitizers.
    tests = localfunctions();
end

function testFusedAndPlain()
    for gpu = requireGpus()
        eulers = [30 40 50; 30 40 230; 5 80 10; 5 80 190; 77 91 333; 10 0 20; 311 170 4];
        for each = {'single', 70, [75 280]; 'double', 9, [290 12]}'
            [precision, box, shape] = each{:};
            micrograph = randn(shape, precision);
            [expected, scores] = referenceSearch(micrograph, blobMap(box), someOptics(), eulers, 0);
            for search = {@lumex.cryoem.search, @plainSearch}
                r = search{1}(micrograph, blobMap(box), someOptics(), 'Orientations', eulers, ...
                              'Device', gpu);
                assertSearch(r, expected, scores, eulers, 0, func2str(search{1}));
            end
        end
    end
end

function testBlocksOfSeveralWarps()
    for gpu = requireGpus()
        inputs = {randn(570, 600, 'single'), blobMap(9), someOptics(), ...
                  'Orientations', [30 40 50; 30 40 230; 5 80 10; 5 80 190]};
        r = lumex.cryoem.search(inputs{:}, 'Device', gpu);
        expected = lumex.cryoem.search(inputs{:}, 'Device', 'cpu');
        assertClose(r.score, expected.score, 1e-4);
    end
end

function testEveryBlockSizeInBothPrecisions()
    % So short a search of so thin an image takes one tile, whose length picks the kernel.
    for gpu = requireGpus()
        eulers = [30 40 50; 30 40 230; 5 80 10; 5 80 190];
        for each = {'single', [1000 2000 4000]; 'double', [1000 2000]}'
            [precision, lengths] = each{:};
            for shape = [lengths, 12 + 0 * lengths; 12 + 0 * lengths, lengths]
                micrograph = randn(shape', precision);
                [expected, scores] = referenceSearch(micrograph, blobMap(9), someOptics(), ...
                                                     eulers, 0);
                r = lumex.cryoem.search(micrograph, blobMap(9), someOptics(), ...
                                        'Orientations', eulers, 'Device', gpu);
                assertSearch(r, expected, scores, eulers, 0, [precision ' ' mat2str(shape')]);
            end
        end
    end
end
