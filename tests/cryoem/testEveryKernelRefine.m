function tests = testEveryKernelRefine()
% Launches the kernel of refinement on data small enough for racecheck.
    tests = localfunctions;
end

function testProbesInTheCorners()
    micrograph = randn(41, 36);
    p = struct('x', [1; 41], 'y', [1; 36], 'rot', [10; 20], 'tilt', [30; 0], 'psi', [50; 60]);
    precisions = {'single', 'double'};
    tolerances = [1e-3, 1e-9];
    for gpu = requireGpus()
        for k = 1:2
            run = @(device) lumex.cryoem.refine(micrograph, blobMap(10), someOptics(), p, ...
                'Box', 35, 'AngularRange', 0, 'DefocusStep', 200, ...
                'ShiftRange', 3, 'Subpixel', true, ...
                'Precision', precisions{k}, 'Device', device);
            assertClose(cell2mat(struct2cell(run(gpu))), cell2mat(struct2cell(run('cpu'))), ...
                tolerances(k), precisions{k});
        end
    end
end
