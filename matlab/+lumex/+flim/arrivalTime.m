function [t, photons] = arrivalTime(varargin)
%ARRIVALTIME Mean delay of each pixel's photons, a quick estimate of its lifetime.
%   [T, PHOTONS] = lumex.flim.arrivalTime(D) returns the mean arrival time in ns of each decay of
%   the data set D, and the photons that it rests on. Both are rows x columns.
%
%   [T, PHOTONS] = lumex.flim.arrivalTime(D, NAME, VALUE) sets options.
%
%   With y(k) the count in bin k from 0:
%
%     T = sum(y(k) k D.binWidth) / sum(y(k)) - TimeZero
%
%   T is near the intensity-weighted lifetime if the background is small and the decay ends
%   within the laser's period P; a lifetime of P / 5 reads about 5% short.
%
%   Where the window shows a whole period, a decay may wrap round it. Each delay is then counted
%   from its own pulse, from -P / 10 up to 9 P / 10, and of a longer window only the whole periods
%   are used. The exception is a window of one period with a time zero from 0 to P / 4, the
%   default included, which follows the formula as it stands, as the vendors' programs do.
%
%   Options:
%     'TimeZero'    in ns, or 'edge' for the rising edge of the image's summed decay. The default
%                   is 0, but 'edge' in a window longer than P
%     'IRF'         in place of that, the instrument response, whose own mean arrival is time
%                   zero: a vector on the bins of D, or a data set, summed over its pixels
%     'Shift'       ns by which that IRF is delayed, as lumex.flim.fit finds; default 0
%     'MinPhotons'  a pixel with fewer photons, or none, is NaN; default 0
%     'Device'      'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'   'single' or 'double'; the default is double for double counts, else single
%     'Progress'    false silences the progress report of a long call
%
%   The CPU and the GPU agree within 2e-6 (single) or 1e-12 (double) of the window's length.
%
%   Example:
%     [d, irf] = lumex.flim.simulate([0.5 1], 1e4, 'Noise', false);
%     disp(lumex.flim.arrivalTime(d, 'IRF', irf))   % 0.5 1.0
%
%   See also lumex.flim.phasor, lumex.flim.fit, lumex.flim.showLifetime.

[t, photons] = lumex.internal.call('flim', 'lumex.flim.arrivalTime', varargin, {'d'}, ...
                                   {'TimeZero', 'IRF', 'Shift', 'MinPhotons', 'Device', ...
                                    'Precision', 'Progress'});
end
