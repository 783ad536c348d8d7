function z = lifetimePhasor(tau)
%LIFETIMEPHASOR The phasor of a single exponential at 80 MHz; harmonic h is that of h*tau.

    z = 1 ./ (1 - 2i * pi * 0.08 * tau);
end
