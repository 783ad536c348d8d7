function I = blobImage(height, width, channels)
%BLOBIMAGE A random uint8 image with blobs and ridges of several sizes, spanning 0..255.

    if nargin < 3
        channels = 1;
    end
    field = zeros(height, width, channels);
    for radius = [2 5 9]
        bump = 1 + cos(pi * (-radius:radius)' / (radius + 1));
        bump = bump / norm(bump);
        for k = 1:channels
            noise = randn(height + 2 * radius, width + 2 * radius);
            field(:, :, k) = field(:, :, k) + conv2(bump, bump, noise, 'valid');
        end
    end
    I = uint8(255 * (field - min(field(:))) / (max(field(:)) - min(field(:))));
end
