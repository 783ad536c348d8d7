function D = referenceDecay(irf, binWidth, period, tau)
%REFERENCEDECAY The fit's model as direct sums: the share of one period's photons in each bin.
%   D has a column for each tau. The IRF is even within each bin, and lies within one period.

    r = irf(:) / sum(irf);
    lag = (1:numel(r))' - (1:numel(r));
    D = zeros(numel(r), numel(tau));
    for k = 1:numel(tau)
        x = binWidth / tau(k);
        thisPulse = exp(-x * max(lag - 1, 0)) .* (lag > 0);
        earlierPulses = exp(-x * (lag - 1) - period / tau(k)) / -expm1(-period / tau(k));
        D(:, k) = (1 + expm1(-x) / x) * r + expm1(-x)^2 / x * (thisPulse + earlierPulses) * r;
    end
end
