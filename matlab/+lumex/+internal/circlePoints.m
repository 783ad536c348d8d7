function [x, y] = circlePoints(centreX, centreY, radius)
%CIRCLEPOINTS One polyline through circles, given as rows of centres and radii.
%   A NaN follows each circle: thousands of line objects would take minutes to draw.

if isempty(radius)
    % Octave's gnuplot toolkit can hang on a line that has no points at all.
    x = NaN;
    y = NaN;
    return
end
turn = [linspace(0, 2 * pi, 49), NaN]';
x = reshape(centreX + cos(turn) * radius, 1, []);
y = reshape(centreY + sin(turn) * radius, 1, []);
end
