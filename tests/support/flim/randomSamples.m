function samples = randomSamples(shape, density)
%RANDOMSAMPLES An int16 waveform: noise below 100, and pulses of 500 to 4000 in steps of 500.
%   density is the share of samples that are pulses. Few heights make flat peaks common.

    samples = int16(200 * rand(shape) - 101);
    pulses = find(rand(shape) < density);
    samples(pulses) = 500 * randi(8, size(pulses));
end
