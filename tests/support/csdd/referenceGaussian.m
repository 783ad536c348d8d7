function Y = referenceGaussian(X, sigmas, orders, padding, poles)
%REFERENCEGAUSSIAN Direct sums of referenceKernel over explicitly padded data, in double.
%   Y = referenceGaussian(X, sigmas, orders, padding, poles) takes one sigma and one order
%   per dimension. The last three default to zeros, 'replicate' and 4.

    if nargin < 3
        orders = zeros(size(sigmas));
    end
    if nargin < 4
        padding = 'replicate';
    end
    if nargin < 5
        poles = 4;
    end
    Y = double(X);
    for dim = find(sigmas > 0)
        h = referenceKernel(sigmas(dim), orders(dim), poles);
        Y = alongDimension(Y, dim, @(columns) convolve(columns, h, padding));
    end
end

function Y = convolve(X, h, padding)
    [n, count] = size(X);
    if count > n
        % The same sums, gathered into a matrix once for all the columns.
        Y = convolve(full(eye(n)), h, padding) * X;
        return
    end
    radius = (numel(h) - 1) / 2;
    index = 1 - radius:n + radius;
    switch padding
        case 'replicate'
            padded = X(min(max(index, 1), n), :);
        case 'symmetric'
            period = [1:n, n:-1:1];
            padded = X(period(mod(index - 1, 2 * n) + 1), :);
        case 'zero'
            padded = [zeros(radius, count); X; zeros(radius, count)];
    end
    Y = conv2(padded, h, 'valid');
end
