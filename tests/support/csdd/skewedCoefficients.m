function [first, second] = skewedCoefficients()
%SKEWEDCOEFFICIENTS Two stable 16-vectors that are no Gaussians.
%   Each has different forward and backward poles, unrelated taps and a gain that is not zero.

    first = [-0.9, 0.4, -0.1, 0.02, 0.5, -0.3, 0.2, 0.7, ...
             0.3, -0.2, 0.15, 0.05, -0.4, 0.6, 0.1, -0.25];
    second = [-1.5, 0.56, 0, 0, 0.1, 0.05, -0.02, 0.03, ...
              -0.2, 0.7, -0.1, 0.1, 0.3, -0.8, 0.45, 0.2];
end
