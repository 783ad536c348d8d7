function workloads = ctWorkloads()
%CTWORKLOADS Rows of {name, @() input, @(input, device) result, runs} for runBenchmarks.
%   Names read 'cbct <scan> <mode> <operation>', so that 'cbct main default' or 'exact fdk' picks a
%   group. The data are of the Shepp-Logan phantom, in single. Each array is made when it is first
%   needed and kept for the other workloads: 7 GB in all.

    store = containers.Map();
    main = scan(store, 'main', [512 512 512], 0.5, 1024, 0.4, 512, 1500);
    tilted = scan(store, 'tilted', [512 512 512], 0.5, 1024, 0.4, 512, 1500, ...
                  'OutOfPlane', 3, 'InPlane', 2);
    halfFan = scan(store, 'halffan', [512 256 512], 0.8, 512, 0.8, 691, 1536, ...
                   'ProjectionOffset', [-116 0]);
    medium = scan(store, '256^3', [256 256 256], 1, 512, 0.8, 256, 1500);
    small = scan(store, '128^3', [128 128 128], 2, 256, 1.6, 128, 1500);
    fine = main;
    fine.name = '1024^3';
    fine.voxels = lumex.ct.grid([1024 1024 1024], 0.25);

    gpu = {'gpu'};
    cpuFdk = operators(setfield(main, 'name', 'cpu 512^3'), false, {'cpu'});
    fineFdk = operators(fine, false, gpu);
    workloads = [
        operators(main, false, gpu)
        operators(main, true, gpu)
        operators(tilted, false, gpu)
        operators(halfFan, false, gpu)
        fineFdk(1, :)
        {'cbct 256^3 default cgls 20 iterations', medium.projections, ...
         @(proj, device) lumex.ct.reconstruct(proj, medium.g, medium.voxels, 'Method', 'cgls', ...
                                              'Iterations', 20, 'Progress', false, ...
                                              'Device', device), gpu}
        breathing(main, false)
        breathing(main, true)
        warping(main)
        cpuFdk(1, :)
        operators(setfield(small, 'name', 'cpu 128^3'), false, {'cpu', 'core'})
    ];
end

function s = scan(store, name, shape, spacing, pixels, pitch, views, sdd, varargin)
    g = lumex.ct.geometry(1000, sdd, (0:views - 1) * 360 / views, varargin{:});
    panel = lumex.ct.grid([pixels pixels], pitch);
    voxels = lumex.ct.grid(shape, spacing);
    head = @() lumex.ct.ellipsoids('shepplogan', min(shape) * spacing / 2);
    quietly = {'Precision', 'single', 'Progress', false};
    s = struct('name', name, 'g', g, 'panel', panel, 'voxels', voxels);
    s.projections = @() kept(store, name, ...
                             @() lumex.ct.projectPhantom(head(), g, panel, quietly{:}));
    s.volume = @() kept(store, mat2str(shape), @() lumex.ct.phantom(head(), voxels, quietly{:}));
end

function value = kept(store, key, make)
    if ~isKey(store, key)
        store(key) = make();
    end
    value = store(key);
end

function name = nameOf(s, isExact, operation)
    modes = {'default', 'exact'};
    name = strjoin({'cbct', s.name, modes{1 + isExact}, operation});
end

function workloads = operators(s, isExact, runs)
    options = {'Exact', isExact, 'Progress', false, 'Device'};
    workloads = {
        nameOf(s, isExact, 'fdk'), s.projections, ...
        @(proj, device) lumex.ct.fdk(proj, s.g, s.voxels, options{:}, device), runs
        nameOf(s, isExact, 'project'), s.volume, ...
        @(vol, device) lumex.ct.project(vol, s.g, s.panel, options{:}, device), runs
        nameOf(s, isExact, 'backproject adjoint'), s.projections, ...
        @(proj, device) lumex.ct.backproject(proj, s.g, s.voxels, options{:}, device), runs
        nameOf(s, isExact, 'backproject voxel'), s.projections, ...
        @(proj, device) lumex.ct.backproject(proj, s.g, s.voxels, 'Method', 'voxel', ...
                                             options{:}, device), runs
    };
end

function field = smoothField()
% Up to 5 mm, on a grid an eighth as fine as the volume's.
    field = lumex.ct.grid([65 65 65], 4);
    [x, y, z] = ndgrid(single(linspace(-pi, pi, 65)));
    field.data = 5 * cat(4, sin(y) .* cos(z), sin(z) .* cos(x), sin(x) .* cos(y));
end

function workload = warping(s)
    field = smoothField();
    workload = {nameOf(s, false, 'warp'), s.volume, ...
                @(vol, device) lumex.ct.warp(vol, field, 'Progress', false, 'Device', device), ...
                {'gpu'}};
end

function workload = breathing(s, isExact)
% Ten frames, and a breath every 34 views.
    s.name = 'moving';
    field = smoothField();
    field.data = field.data .* reshape(sin((1:10) * pi / 5), 1, 1, 1, 1, 10);
    options = {'Motion', field, 'Phase', (1:numel(s.g.angles)) / 34, 'Exact', isExact, ...
               'Progress', false, 'Device'};
    workload = {nameOf(s, isExact, 'fdk'), s.projections, ...
                @(proj, device) lumex.ct.fdk(proj, s.g, s.voxels, options{:}, device), {'gpu'}};
end
