function Y = gaussian(varargin)
%GAUSSIAN Gaussian smoothing and derivatives, at one cost for any sigma.
%   Y = lumex.csdd.gaussian(X, SIGMA) smooths dimensions 1 and 2 of the real array X. SIGMA
%   is the standard deviation in samples, 0 to 10000. A vector SIGMA has one entry per
%   dimension, from the first; 0 skips a dimension. Y has the size of X.
%
%   Y = lumex.csdd.gaussian(..., NAME, VALUE) sets options.
%
%   Along each filtered dimension, with derivative order o,
%
%     y(n) = sum over m of x(m) g_o(n - m),   g(t) = exp(-t^2 / (2 SIGMA^2)) / (SIGMA sqrt(2 pi))
%
%   where g_o is the o-th derivative of g, so Y is in units of X per sample^o. The kernel is a
%   recursive fit, within 0.3%, 0.5% and 1.5% of the peak of g_0, g_1 and g_2 for SIGMA >= 1.
%   Below SIGMA 0.7 (1 with six poles) it is g_o sampled at -5..5 and normalised.
%
%   Options:
%     'Order'      0 (default), 1 or 2. A vector has one entry per SIGMA, or two for a scalar
%                  SIGMA: [0 1] is d/dx and [1 0] is d/dy. A scalar applies to every filtered
%                  dimension; if X is a row or a column, along its length only
%     'Padding'    'replicate' (default), 'symmetric' (mirrored, end sample repeated) or 'zero'.
%                  Zeros pad a dimension of length 1 too: smooth a row with SIGMA [0 s]
%     'Poles'      4, or 6 for a kernel about 50 times closer to the true one. The default is
%                  4, and 6 with 'OmitNaN'
%     'OmitNaN'    true averages the other samples and leaves each NaN in place; order 0 only.
%                  Otherwise a NaN spreads, as Inf always does, as far as the kernel reaches:
%                  for a recursive one, along the whole line
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double input, else single
%     'Progress'   false silences the progress report of a long call
%
%   Smoothed integers keep their class, rounded and saturated, unless 'Precision' is given.
%   The CPU and the GPU agree within 1e-5 (single) or 1e-12 (double) of max|X| / SIGMA^o.
%
%   Example:
%     X = repmat(single(1:200), 100, 1);
%     Y = lumex.csdd.gaussian(X, 5);
%     dx = lumex.csdd.gaussian(X, 5, 'Order', [0 1]);
%     disp(dx(50, 100))   % 1
%     V = lumex.csdd.gaussian(rand(40, 40, 20), [2 2 1], 'Padding', 'symmetric');
%
%   See also lumex.csdd.laplacian, lumex.csdd.recursiveFilter.

Y = lumex.internal.call('csdd', 'lumex.csdd.gaussian', varargin, {'X', 'sigma'}, ...
                        {'Order', 'Padding', 'Poles', 'OmitNaN', ...
                         'Device', 'Precision', 'Progress'});
end
