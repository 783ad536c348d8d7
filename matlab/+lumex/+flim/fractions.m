function f = fractions(varargin)
%FRACTIONS Share of the photons that the first of two species gives, from phasors.
%   F = lumex.flim.fractions(G, S, FREQUENCY, [TAU1 TAU2]) unmixes the calibrated phasors G and
%   S, arrays of one size, into two single exponentials with these lifetimes in ns. FREQUENCY is
%   the laser's, in MHz. F has the size of G, and 1 - F is the second species' share.
%
%   F = lumex.flim.fractions(G, S, FREQUENCY, [G1 S1; G2 S2]) takes the phasors of the two pure
%   species, which need not be single exponentials. FREQUENCY is then not used, and may be NaN.
%
%   F = lumex.flim.fractions(..., NAME, VALUE) sets options.
%
%   Each phasor z = G + i*S is projected onto the line through the pure phasors z1 and z2:
%
%     F = real((z - z2) * conj(z1 - z2)) / abs(z1 - z2)^2
%
%   where a lifetime has z = 1 / (1 - i*w*TAU), with w = 2*pi * harmonic * FREQUENCY / 1000.
%   F is not clamped to 0..1, so that noise does not bias a mean. NaN gives NaN.
%
%   Options:
%     'Harmonics'  the harmonic of the phasors (default 1), or one for each plane of G
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double if G and S are, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-6 (single) or 1e-14 (double) of max(1, abs(F)).
%
%   Example:
%     z = [0.3 0.7] * (1 ./ (1 - 2i * pi * 0.08 * [0.4; 2.5]));
%     disp(lumex.flim.fractions(real(z), imag(z), 80, [0.4 2.5]))   % 0.3
%
%   See also lumex.flim.phasor, lumex.flim.lifetime, lumex.flim.cursors.

f = lumex.internal.call('flim', 'lumex.flim.fractions', varargin, ...
    {'g', 's', 'frequency', 'lifetimes'}, {'Harmonics', 'Device', 'Precision', 'Progress'});
end
