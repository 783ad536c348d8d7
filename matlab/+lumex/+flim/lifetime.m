function [tauPhase, tauModulation] = lifetime(varargin)
%LIFETIME Apparent lifetimes of phasors.
%   [TAUPHASE, TAUMODULATION] = lumex.flim.lifetime(G, S, FREQUENCY) turns the calibrated
%   phasors G and S, arrays of one size, into lifetimes in ns of that size. FREQUENCY is the
%   laser's, in MHz.
%
%   [...] = lumex.flim.lifetime(..., NAME, VALUE) sets options.
%
%   With w = 2*pi * harmonic * FREQUENCY / 1000, in radians a ns,
%
%     TAUPHASE = S / (w * G)
%     TAUMODULATION = sqrt(1 / (G^2 + S^2) - 1) / w
%
%   The two are equal for a single exponential; for a mixture TAUPHASE is the shorter. Negative
%   values of TAUPHASE are kept, so that noise does not bias a mean. TAUMODULATION is NaN outside
%   the unit circle, but 0 where G^2 + S^2 exceeds 1 by no more than rounding can, 1e-5. NaN
%   gives NaN.
%
%   Options:
%     'Harmonics'  the harmonic of the phasors (default 1), or one for each plane of G
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double if G and S are, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-6 (single) or 1e-14 (double) of each lifetime.
%
%   Example:
%     [tauPhase, tauModulation] = lumex.flim.lifetime(0.38772664, 0.48723166, 80);
%     disp([tauPhase, tauModulation])   % 2.5 2.5
%
%   See also lumex.flim.phasor, lumex.flim.medianFilter, lumex.flim.fractions.

[tauPhase, tauModulation] = lumex.internal.call('flim', 'lumex.flim.lifetime', varargin, ...
    {'g', 's', 'frequency'}, {'Harmonics', 'Device', 'Precision', 'Progress'});
end
