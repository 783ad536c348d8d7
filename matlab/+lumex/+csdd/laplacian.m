function Y = laplacian(varargin)
%LAPLACIAN Laplacian of Gaussian, at one cost for any sigma.
%   Y = lumex.csdd.laplacian(X, SIGMA) filters dimensions 1 and 2 of the real array X. SIGMA
%   is the standard deviation in samples, 0 to 10000. A vector SIGMA has one entry per
%   dimension, from the first; 0 skips a dimension. Y has the size of X.
%
%   Y = lumex.csdd.laplacian(..., NAME, VALUE) sets options.
%
%   With G the smoothing of lumex.csdd.gaussian,
%
%     Y = sum over the filtered dimensions k of d^2 G(X) / dx_k^2
%
%   in units of X per sample^2. Multiply by SIGMA^2 to compare scales. A constant gives 0, and
%   a bright blob is negative at its centre.
%
%   Options:
%     'Padding'    'replicate' (default), 'symmetric' (mirrored, end sample repeated) or 'zero'
%     'Poles'      4 (default), or 6 for a kernel about 50 times closer to the true one
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double input, else single
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-5 (single) or 1e-12 (double) of max|X| / SIGMA^2.
%
%   Example:
%     [x, y] = meshgrid(-60:60);
%     Y = lumex.csdd.laplacian(x.^2 + y.^2, 3);
%     disp(Y(61, 61))   % 4
%
%   See also lumex.csdd.gaussian, lumex.csdd.score.

Y = lumex.internal.call('csdd', 'lumex.csdd.laplacian', varargin, {'X', 'sigma'}, ...
                        {'Padding', 'Poles', 'Device', 'Precision', 'Progress'});
end
