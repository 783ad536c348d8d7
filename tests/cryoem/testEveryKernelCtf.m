function tests = testEveryKernelCtf()
%TESTEVERYKERNELCTF Launch the CTF's kernels on tiny data, for the sanitizers.
    tests = localfunctions;
end

function testBothPrecisions()
    [kx, ky] = deal(rand(19, 1) / 4, single(rand(1, 17) / 4));
    for gpu = requireGpus()
        for precision = {'single', 'double'}
            C = lumex.cryoem.ctf(someOptics(), kx, ky, 'Device', gpu, 'Precision', precision{1});
            assertClose(C, referenceCtf(someOptics(), kx, double(ky)), 1e-6);
        end
    end
end
