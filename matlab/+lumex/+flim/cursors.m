function masks = cursors(varargin)
%CURSORS Masks of the pixels whose phasors lie within circles.
%   MASKS = lumex.flim.cursors(G, S, CENTRES, RADII) selects pixels of the phasor images G and S
%   (rows x columns). CENTRES has a row [g s] for each of at most 1024 cursors, and RADII is one
%   radius or one for each. MASKS is logical, rows x columns x cursors.
%
%   MASKS = lumex.flim.cursors(..., NAME, VALUE) sets options.
%
%     MASKS(:, :, k) = (G - CENTRES(k, 1)).^2 + (S - CENTRES(k, 2)).^2 <= RADII(k)^2
%
%   Cursors may overlap. A NaN pixel is in none.
%
%   Options:
%     'Device'    'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Progress'  false silences the progress report of a long call
%
%   Distances are taken in double, to about 1e-16, and the CPU and the GPU give the same masks.
%
%   Example:
%     g = [0.39 0.95 0.40; 0.96 NaN 0.60];
%     s = [0.49 0.20 0.48; 0.19 NaN 0.40];
%     masks = lumex.flim.cursors(g, s, [0.39 0.49; 0.96 0.19], 0.05);
%     disp(masks(:, :, 1))   % the two pixels near 2.5 ns
%
%   See also lumex.flim.phasor, lumex.flim.medianFilter, lumex.flim.regionDecays.

masks = lumex.internal.call('flim', 'lumex.flim.cursors', varargin, ...
    {'g', 's', 'centres', 'radii'}, {'Device', 'Progress'});
end
