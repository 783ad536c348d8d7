function E = dericheCSDEMD(varargin)
%DERICHECSDEMD Unscaled CSDD score, by the legacy call.
%   E = dericheCSDEMD(I, GAU, GAU2) scores the real H x W matrix I, whose values must lie in
%   0..255 whatever its class. GAU and GAU2 are the 16 coefficients of a smoothing filter and
%   of its second derivative. E is an H x W double.
%
%   E = dericheCSDEMD(..., NAME, VALUE) sets options.
%
%   With F(B, rowCoeffs, colCoeffs) for lumex.csdd.recursiveFilter and B = (I <= 2k + 1.01),
%
%     E = sum over k = 0..127 of |F(B, GAU, GAU2) + F(B, GAU2, GAU)|
%
%   in 1 / pixel^2. For Gaussians of scale sigma, e sigma^2 E is lumex.csdd.score, which is
%   faster and takes colour. An image in 0..1 lies below every threshold and scores 0, with
%   a warning.
%
%   Options:
%     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Progress'   false silences the progress report of a long call
%
%   The CPU and the GPU agree within 1e-9, relative, for Gaussians up to sigma 32.
%
%   Example:
%     [x, y] = meshgrid(-64:64);
%     I = 100 + 100 * (x.^2 + y.^2 <= 128);
%     E = dericheCSDEMD(I, lumex.csdd.coefficients(8, 0), lumex.csdd.coefficients(8, 2));
%     disp(E(65, 65))   % 0.5778
%
%   See also lumex.csdd.score, lumex.csdd.coefficients, lumex.csdd.recursiveFilter.

E = lumex.internal.call('csdd', 'dericheCSDEMD', varargin, {'I', 'gau', 'gau2'}, ...
                        {'Device', 'Progress'});
end
