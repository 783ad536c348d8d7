function drawPixels(parent, pixels, colorLimits)
%DRAWPIXELS Draw a uint8 RGB image with square pixels, its first row on top.
%   lumex.internal.drawPixels(PARENT, PIXELS) neither clears the axes nor uses their colormap.
%   lumex.internal.drawPixels(PARENT, PIXELS, COLORLIMITS) sets their CLim, for a colour bar.

% Octave's gnuplot toolkit scales even true colour by CLim, so there the two must agree.
if nargin < 3
    colorLimits = [0 255];
elseif lumex.internal.usesGnuplot(parent)
    pixels = colorLimits(1) + double(pixels) / 255 * diff(colorLimits);
end
[height, width, ~] = size(pixels);
% The low-level form of image leaves the hold state alone.
image('Parent', parent, 'CData', pixels, 'XData', [1 width], 'YData', [1 height]);
set(parent, 'YDir', 'reverse', 'DataAspectRatio', [1 1 1], 'CLim', colorLimits, 'Box', 'on', ...
    'XLim', 0.5 + [0, width], 'YLim', 0.5 + [0, height], 'Layer', 'top');
end
