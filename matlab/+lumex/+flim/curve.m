function y = curve(varargin)
%CURVE The fitted decay of one pixel.
%   Y = lumex.flim.curve(R, [ROW COLUMN]) evaluates the model that lumex.flim.fit returned in R.
%   Y holds the expected counts, bins x 1 in double. It is NaN in the bins that the fit did not
%   use, and throughout for a pixel that was not fitted.
%
%   Y = lumex.flim.curve(R) does so for the fit of a single decay.
%
%   Example:
%     [d, irf] = lumex.flim.simulate([1 2.5], 1e5);
%     r = lumex.flim.fit(d, 'IRF', irf);
%     y = lumex.flim.curve(r, [1 2]);
%     residuals = (double(squeeze(d.counts(1, 2, :))) - y) ./ sqrt(y);
%     disp(std(residuals(~isnan(y))))   % about 1
%
%   See also lumex.flim.fit, lumex.flim.showDecay.

y = lumex.internal.call('flim', 'lumex.flim.curve', varargin, {'r', 'pixel'}, {}, 1);
end
