function tolerance = filterTolerance(X, precision, sigmas, orders)
%FILTERTOLERANCE The error that the help of gaussian allows.
%   filterTolerance(X, precision) is for smoothing; add sigmas and orders for derivatives.

    relative = struct('single', 1e-5, 'double', 1e-12);
    tolerance = relative.(precision) * max(abs(double(X(:))));
    if nargin > 2
        tolerance = tolerance / prod(sigmas .^ orders);
    end
end
