function tests = testEveryKernelPrepare()
% Launches the kernels of phantoms, counts and the field of view on data small enough for
% racecheck, and compares the GPU with the CPU.
    tests = localfunctions();
end

function agree(fn, tolerances, varargin)
% The tolerances are shares of the peak, for single and for double.
    precisions = {'single', 'double'};
    for gpu = requireGpus()
        for k = 1:2
            options = [varargin, {'Precision', precisions{k}, 'Device'}];
            [found, expected] = deal(fn(options{:}, gpu), fn(options{:}, 'cpu'));
            assertClose(found.data, expected.data, tolerances(k) * max(abs(expected.data(:))), ...
                precisions{k});
        end
    end
end

function testDrawing()
    for samples = {1, [3 2 4]}
        agree(@lumex.ct.phantom, [2e-7 1e-14], randomEllipsoids(5, 9), ...
            lumex.ct.grid([11 7 9], 1.3), 'Oversample', samples{1});
    end
end

function testChords()
    for sdd = [0 300]
        agree(@lumex.ct.projectPhantom, [2e-7 1e-11], randomEllipsoids(131, 30), ...
            lumex.ct.geometry(200, sdd, [10 130]), lumex.ct.grid([530 2], [0.2 7]));
    end
end

function testLogarithms()
    counts = struct('data', int16(randi(99, 13, 7, 5)), 'spacing', 1, 'origin', 0);
    agree(@lumex.ct.lineIntegrals, [5e-7 1e-15], counts, 90 + rand(13, 7), 9);
end

function testRuns()
    inputs = {lumex.ct.geometry(60, 100, 0:40:359), lumex.ct.grid([11 9], 2), ...
              lumex.ct.grid([9 13 11], 1.7), 'Device'};
    for gpu = requireGpus()
        assertEqual(lumex.ct.fieldOfView(inputs{:}, gpu), lumex.ct.fieldOfView(inputs{:}, 'cpu'));
    end
end
