function irf = skewedIrf(bins)
%SKEWEDIRF An IRF over one 12.5 ns period: a 0.25 ns pulse at 1.2 ns with a short tail. Sum 1.

    irf = continuousDecay([0 0.15], bins, 12.5 / bins, 1.2, 0.25) * [0.8; 0.2];
end
