function h = referenceKernel(sigma, order, poles)
%REFERENCEKERNEL Impulse response of the Gaussian or a derivative, from its closed form.
%   h = referenceKernel(sigma, order, poles) is a column centred on its middle element.
%   It reaches to where the tails are below rounding, and is normalised by plain sums.

    if sigma < 0.7 || (poles == 6 && sigma < 1)
        n = (-5:5)';
        t = n / sigma;
        curves = [ones(11, 1), -t, t.^2 - 1] .* exp(-t.^2 / 2);
    else
        n = (-ceil(32 * sigma):ceil(32 * sigma))';
        [L, W, A, B] = dericheConstants(poles);
        t = abs(n) / sigma;
        curves = (cos(t * W) .* exp(-t * L)) * A' + (sin(t * W) .* exp(-t * L)) * B';
        curves(:, 2) = curves(:, 2) .* sign(n);
    end
    smooth = curves(:, 1) / sum(curves(:, 1));
    switch order
        case 0
            h = smooth;
        case 1
            h = -curves(:, 2) / sum(n .* curves(:, 2));
        case 2
            h = curves(:, 3) - sum(curves(:, 3)) * smooth;
            h = 2 * h / sum(n.^2 .* h);
    end
end
