function Y = recursiveFilter(varargin)
%RECURSIVEFILTER Apply 16-coefficient recursive filters along rows and columns.
%   Y = lumex.csdd.recursiveFilter(X, ROWCOEFFS, COLCOEFFS) runs ROWCOEFFS along each row
%   (dimension 2) and COLCOEFFS along each column (dimension 1) of the real array X, every
%   page alike. [] skips a direction. Y has the size of X.
%
%   Y = lumex.csdd.recursiveFilter(..., NAME, VALUE) sets options.
%
%   With coefficients c, a line x becomes y = f + b, from a forward and a backward sweep:
%
%     w(n) = x(n) - c1 w(n-1) - c2 w(n-2) - c3 w(n-3) - c4 w(n-4)
%     f(n) = c5 w(n) + c6 w(n-1) + c7 w(n-2) + c8 w(n-3)
%     v(n) = x(n) - c9 v(n+1) - c10 v(n+2) - c11 v(n+3) - c12 v(n+4)
%     b(n) = c13 v(n+1) + c14 v(n+2) + c15 v(n+3) + c16 v(n+4)
%
%   Each line continues for ever with its end samples. Feedback with a pole on or outside the
%   unit circle is an error. The arithmetic is always double; 'Precision' is the class of Y.
%
%   Options:
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'  'single' or 'double'; the default is double for double input, else single
%     'Progress'   false silences the progress report of a long call
%
%   In double, the CPU and the GPU agree within 1e-9, relative, for Gaussians up to sigma 32.
%
%   Example:
%     X = repmat(1:200, 50, 1);
%     smooth = lumex.csdd.coefficients(3, 0);
%     derive = lumex.csdd.coefficients(3, 1);
%     dx = lumex.csdd.recursiveFilter(X, derive, smooth);
%     disp(dx(25, 100))   % 1
%
%   See also lumex.csdd.coefficients, lumex.csdd.gaussian.

Y = lumex.internal.call('csdd', 'lumex.csdd.recursiveFilter', varargin, ...
                        {'X', 'rowCoeffs', 'colCoeffs'}, {'Device', 'Precision', 'Progress'});
end
