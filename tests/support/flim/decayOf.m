function expected = decayOf(irf, tau, photons, background)
%DECAYOF The expected counts of a mixture, in bins that span one 12.5 ns period.

    expected = referenceDecay(irf, 12.5 / numel(irf), 12.5, tau) * photons(:) + background;
end
