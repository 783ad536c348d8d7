function tests = testEveryKernelTextures()
% Launches the kernels of textures and warps on tiny data, and compares the GPU with the CPU.
    tests = localfunctions();
end

function testSampling()
    points = 7 * rand(300, 3) - 1;
    modes = {'single', false, 2e-2; 'single', true, 1e-6; 'double', true, 1e-14};
    for gpu = requireGpus()
        for channels = [1 3]
            array = rand(5, 3, 4, channels);
            for k = 1:size(modes, 1)
                for layered = [false true]
                    options = {'Precision', modes{k, 1}, 'Exact', modes{k, 2}, 'Layered', layered};
                    onGpu = lumex.ct.Texture(array, options{:}, 'Device', gpu);
                    onCpu = lumex.ct.Texture(array, options{:}, 'Device', 'cpu');
                    assertClose(onGpu.sample(points), onCpu.sample(points), modes{k, 3});
                end
            end
        end
    end
end

function testWarps()
    for gpu = requireGpus()
        [vol, field] = randomWarp([11 6 7], [4 3 5], 1.5);
        for fn = {@lumex.ct.warp, @lumex.ct.warpAdjoint}
            for precision = {'single', 'double'; 1e-6, 1e-14}
                onGpu = fn{1}(vol, field, 'Precision', precision{1}, 'Device', gpu);
                onCpu = fn{1}(vol, field, 'Precision', precision{1}, 'Device', 'cpu');
                assertClose(onGpu.data, onCpu.data, precision{2} * max(abs(onCpu.data(:))));
            end
        end
    end
end
