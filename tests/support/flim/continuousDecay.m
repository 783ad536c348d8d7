function D = continuousDecay(tau, bins, binWidth, centre, fwhm)
%CONTINUOUSDECAY Bin integrals of exponentials under Gaussian pulses that repeat every 12.5 ns.
%   This is the closed form in continuous time, for one photon a period. D has a column for
%   each tau, and tau = 0 gives the IRF. One of the pulses is at centre.

    sigma = fwhm / sqrt(8 * log(2));
    t = (0:bins)' * binWidth - centre - 12.5 * (-30:ceil(bins * binWidth / 12.5) + 1);
    D = zeros(bins, numel(tau));
    for k = 1:numel(tau)
        toCome = erfc(t / sigma / sqrt(2)) / 2;
        if tau(k) > 0
            % The cap acts only long before a pulse, where erfc is zero.
            growth = exp(min(sigma^2 / tau(k)^2 / 2 - t / tau(k), 700));
            toCome = toCome + growth .* erfc((sigma / tau(k) - t / sigma) / sqrt(2)) / 2;
        end
        D(:, k) = max(sum(-diff(toCome), 2), 0);
    end
end
