function assertFdk(proj, g, grid, device, context, varargin)
%ASSERTFDK Fail unless lumex.ct.fdk agrees with referenceFdk in double and in both modes of single.
%   Further arguments are options for both. The tolerances allow for projections of noise, which
%   show the rounding of a position in full.

    expected = referenceFdk(proj, g, grid, varargin{:});
    peak = max(abs(expected(:)));
    assert(peak > 0, '%s: the grid misses the panel', context);
    exact = 1e-4 * max(1, max(size(proj.data, 1), size(proj.data, 2)) / 200);
    rough = exact;
    if ~isequal(device, 'cpu') && any(strcmp(varargin, 'Motion'))
        % A field of noise moves a voxel by several pixels from node to node.
        rough = max(exact, 0.1);
    end
    modes = {'double', false, 1e-6 * exact; 'single', true, exact; 'single', false, rough};
    for mode = modes'
        vol = lumex.ct.fdk(proj, g, grid, varargin{:}, 'Precision', mode{1}, 'Exact', mode{2}, ...
            'Device', device);
        assertEqual(class(vol.data), mode{1}, context);
        assertClose(double(vol.data) / peak, expected / peak, mode{3}, ...
            sprintf('%s, %s, Exact %d', context, mode{1}, mode{2}));
    end
end
