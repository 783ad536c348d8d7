function c = referenceCoefficients(sigma, order)
%REFERENCECOEFFICIENTS The 16 coefficients whose impulse response is referenceKernel's.
%   For sigma of 0.7 or more.

    [L, W] = dericheConstants(4);
    p = exp((-L + 1i * W) / sigma);
    a = real(poly([p, conj(p)]));
    h = referenceKernel(sigma, order, 4)';
    h = h((numel(h) + 1) / 2 + (0:4));
    forward = conv(a, h(1:4));
    backward = (-1)^order * conv(a, h(2:5));
    c = [a(2:5), forward(1:4), a(2:5), backward(1:4)];
end
