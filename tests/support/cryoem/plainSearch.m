function r = plainSearch(varargin)
%PLAINSEARCH lumex.cryoem.search, with cuFFT's transforms in place of the fused kernels.

    r = lumex.internal.call('cryoem', 'lumex.cryoem.search', [varargin, {'Kernels', 'plain'}], ...
                            {'micrograph', 'map', 'optics'}, ...
                            {'Orientations', 'DefocusOffsets', 'TileSize', 'Device', 'Kernels'});
end
