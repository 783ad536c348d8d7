function tests = testEveryKernelSolvers()
% Launches the solvers' kernels on data small enough for racecheck, and compares with the CPU.
    tests = localfunctions();
end

function testSolverKernels()
    for gpu = requireGpus()
        p = smallProblem();
        for method = {'cgls', 'ossart', 'tv'}
            for row = {'single', 1e-4; 'double', 1e-10}'
                inputs = {p.proj, p.g, p.grid, 'Method', method{1}, 'Iterations', 2, ...
                          'NonNegative', true, 'Start', randn(9, 5, 7), 'Precision', row{1}};
                [vol, info] = lumex.ct.reconstruct(inputs{:}, 'Device', gpu);
                [expected, onCpu] = lumex.ct.reconstruct(inputs{:}, 'Device', 'cpu');
                label = [method{1} ', ' row{1}];
                assertClose(vol.data, expected.data, row{2} * max(expected.data(:)), label);
                assertClose(info.residual, onCpu.residual, row{2}, label);
            end
        end
    end
end
