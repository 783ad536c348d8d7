function images = imagesOfSlices(slices)
%IMAGESOFSLICES The inverse transform of each square plane; both are centred at floor(n/2) + 1.
    n = size(slices, 1);
    offsets = (0:n - 1) - floor(n / 2);
    waves = exp(2i * pi * (offsets' * offsets) / n) / n;
    images = zeros(size(slices));
    for k = 1:size(slices, 3)
        images(:, :, k) = real(waves * slices(:, :, k) * waves);
    end
end
