function t = threshold(varargin)
%THRESHOLD The score that Gaussian noise exceeds a given number of times.
%   T = lumex.cryoem.threshold(TRIALS, FALSEPOSITIVES) is the level that FALSEPOSITIVES of TRIALS
%   standard normal scores are expected to exceed:
%
%     T = sqrt(2) erfcinv(2 FALSEPOSITIVES / TRIALS)
%
%   or -Inf if FALSEPOSITIVES is TRIALS or more. A search's TRIALS are its searched pixels times
%   its orientations times its defocus planes. FALSEPOSITIVES may be a fraction, and is 1 if it is
%   left out. Both are single numbers.
%
%   Example:
%     disp(lumex.cryoem.threshold(3585^2 * 1584000 * 13, 1))   % 7.77
%
%   See also lumex.cryoem.peaks, lumex.cryoem.search.

t = lumex.internal.call('cryoem', 'lumex.cryoem.threshold', varargin, ...
                        {'trials', 'falsePositives'}, {}, 1);
end
