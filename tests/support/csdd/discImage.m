function I = discImage(height, width, x, y, radiusSquared)
%DISCIMAGE A uint8 disc of 200 on a ground of 100, centred on column x and row y.

    I = uint8(100 + 100 * (((1:width) - x).^2 + ((1:height)' - y).^2 <= radiusSquared));
end
