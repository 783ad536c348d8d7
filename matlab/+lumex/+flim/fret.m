function E = fret(varargin)
%FRET Efficiency of energy transfer, from the donor's lifetime.
%   E = lumex.flim.fret(TAU, DONORLIFETIME) takes the donor's lifetimes TAU with the acceptor
%   present, an array of any size, and its one lifetime without the acceptor, both in ns. E has
%   the size of TAU.
%
%   E = lumex.flim.fret(..., NAME, VALUE) sets options.
%
%     E = 1 - TAU / DONORLIFETIME
%
%   For a decay of several components TAU must be the amplitude-weighted lifetime, the field
%   tauAmplitude of a fit; phase and intensity-weighted lifetimes give too low an efficiency.
%   E is not clamped to 0..1, so that noise does not bias a mean. NaN gives NaN.
%
%   Options:
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double input, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-6 (single) or 1e-14 (double) of max(1, abs(E)).
%
%   Example:
%     disp(lumex.flim.fret([2.5 2 1.25], 2.5))   % 0 0.2 0.5
%
%   See also lumex.flim.fit, lumex.flim.regionStatistics.

E = lumex.internal.call('flim', 'lumex.flim.fret', varargin, {'tau', 'donorLifetime'}, ...
    {'Device', 'Precision', 'Progress'});
end
