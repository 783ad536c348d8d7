function tests = testEveryKernelTemplates()
% Launches the kernels of projections and templates on data small enough for racecheck, and
% compares the GPU with the CPU.
    tests = localfunctions();
end

function agree(fn)
    for gpu = requireGpus()
        for mode = {'single', 1e-4; 'double', 1e-12}'
            on = @(device) fn('Precision', mode{1}, 'Device', device);
            expected = on('cpu');
            assertClose(on(gpu), expected, mode{2} * max(abs(expected(:))), mode{1});
        end
    end
end

function templates = prepared(varargin)
    [~, templates] = lumex.cryoem.prepare(reshape(sin((1:40 * 37).^2), 40, 37), blobMap(9), ...
        someOptics(), [30 40 50; 200 95 -20], varargin{:});
end

function testProjections()
    for n = [6 17]
        agree(@(varargin) lumex.cryoem.project(uint8(15 * blobMap(n)), [30 40 50; 0 90 0], ...
            'Shifts', [0.5 -2], varargin{:}));
    end
end

function testTemplates()
    agree(@prepared);
    agree(@(varargin) prepared('Box', 20, 'Weighting', 'isspa', 'Mask', [14 6], varargin{:}));
end

function testReadyProjections()
    stack = struct('projections', blobMap(7), 'eulers', zeros(7, 3));
    agree(@(varargin) getfield(lumex.cryoem.search(magic(12), stack, someOptics(), ...
        'InPlaneStep', 120, varargin{:}), 'score'));
end
