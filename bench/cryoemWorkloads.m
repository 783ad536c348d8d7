function workloads = cryoemWorkloads()
%CRYOEMWORKLOADS Rows of {name, @() input, @(input, device) result, runs} for runBenchmarks.
%   Each search's name ends with its count of correlations. The micrograph and the map are noise,
%   in single, and the orientations are the first of the default grid past its pole.

    isspa = {'Weighting', 'isspa', 'Mask', 150};
    workloads = [
        searching([4096 4096], 512, 48000, {'gpu'})
        searching([5760 4092], 512, 48000, {'gpu'})
        searching([2048 2048], 192, 192000, {'gpu'}, isspa{:})
        searching([4096 4096], 512, 720, {'cpu'})
        searching([5760 4092], 512, 720, {'cpu'})
        searching([2048 2048], 192, 4800, {'cpu'}, isspa{:})
        searching([2048 2048], 192, 480, {'core'}, isspa{:})
    ];
end

function row = searching(shape, box, count, runs, varargin)
    name = sprintf('match %dx%d box %d %s, %d correlations', shape, box, runs{1}, count);
    optics = struct('pixelSize', 1, 'voltage', 300, 'cs', 2.7, 'amplitudeContrast', 0.07, ...
                    'defocusU', 9000, 'defocusV', 8500, 'defocusAngle', 30);
    makeInput = @() {randn(shape, 'single'), randn(box, box, box, 'single'), optics, ...
                     'Orientations', someOrientations(count), 'Progress', false};
    row = {name, makeInput, ...
           @(input, device) lumex.cryoem.search(input{:}, varargin{:}, 'Device', device), runs};
end

function eulers = someOrientations(count)
    eulers = lumex.cryoem.orientations(2.5, 1.5);
    eulers = eulers(240000 + (1:count), :);
end
