function c = coefficients(varargin)
%COEFFICIENTS The 16 coefficients of a recursive Gaussian filter.
%   C = lumex.csdd.coefficients(SIGMA) designs the filter that smooths with a Gaussian of
%   standard deviation SIGMA samples, 0.01 to 10000. C is a 1 x 16 double, laid out as
%   lumex.csdd.recursiveFilter describes.
%
%   C = lumex.csdd.coefficients(SIGMA, ORDER) designs its derivative of ORDER 0, 1 or 2.
%
%   The impulse response is the four-pole fit of Farneback and Westin that ITK uses,
%
%     h(n) = sum over two terms of (A cos(W n/SIGMA) + B sin(W n/SIGMA)) exp(-L n/SIGMA)
%
%   for n >= 0, and h(-n) = (-1)^ORDER h(n). It is scaled so that the signals 1, n and n^2/2
%   give 1 under orders 0, 1 and 2. For SIGMA >= 1 it is within 0.3%, 0.5% and 1.5% of the
%   peak of the true kernel. The fit is poor below SIGMA 0.7, and 16 coefficients lose digits
%   as SIGMA grows: a smoothed unit step is off by about 1e-11 at 32, 2e-6 at 512 and 0.3 near
%   10000; rounded to single, by 3% at 50. lumex.csdd.gaussian has neither limit.
%
%   Example:
%     c = lumex.csdd.coefficients(4, 1);
%     slope = lumex.csdd.recursiveFilter(3 * (1:200), c, []);
%     disp(slope(100))   % 3
%
%   See also lumex.csdd.recursiveFilter, lumex.csdd.gaussian, dericheCSDEMD.

c = lumex.internal.call('csdd', 'lumex.csdd.coefficients', varargin, {'sigma', 'order'}, {}, 1);
end
