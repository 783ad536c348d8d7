function Y = referenceLaplacian(X, sigmas, varargin)
%REFERENCELAPLACIAN Sum of referenceGaussian's second derivatives along the filtered dimensions.
%   Y = referenceLaplacian(X, sigmas, padding, poles) takes one sigma per dimension.

    Y = zeros(size(X));
    for dim = find(sigmas > 0)
        Y = Y + referenceGaussian(X, sigmas, 2 * ((1:numel(sigmas)) == dim), varargin{:});
    end
end
