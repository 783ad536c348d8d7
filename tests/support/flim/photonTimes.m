function t = photonTimes(count, tau, centre, fwhm, pulses)
%PHOTONTIMES Draw arrival times in ns, each after one of so many Gaussian pulses 12.5 ns apart.
%   What would arrive after the last period comes round to the first, as in a steady state.

    excited = 12.5 * randi(pulses, count, 1) + centre + fwhm / sqrt(8 * log(2)) * randn(count, 1);
    t = mod(excited - tau * log(rand(count, 1)), 12.5 * pulses);
end
