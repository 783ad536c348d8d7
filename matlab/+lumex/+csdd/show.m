function outline = show(varargin)
%SHOW Draw an image with its regions.
%   lumex.csdd.show(I, FRAMES) draws the H x W grey or H x W x 3 RGB image I, and for each
%   column [x; y; sigma] of FRAMES the circle of radius sqrt(2) sigma pixels around column x
%   and row y. FRAMES may be empty. As with plot, the axes are cleared first unless hold is on.
%
%   lumex.csdd.show([], FRAMES) adds the circles to what the axes already show.
%
%   lumex.csdd.show(..., NAME, VALUE) sets options.
%
%   H = lumex.csdd.show(...) returns the one line object that holds all the circles.
%
%   Options:
%     'Color'      [R G B] in 0..1, or a name such as 'red' or 'r'; default yellow
%     'LineWidth'  in points; default 1
%     'Parent'     the axes to draw in; default the current axes
%     'Range'      [LO HI], the values drawn black and white; values beyond are clipped, and NaN
%                  is black. The default is the whole range of an integer class, else [0 1],
%                  widened to hold every finite value
%
%   Example:
%     [x, y] = meshgrid(1:161, 1:129);
%     I = uint8(100 + 100 * ((x - 100).^2 + (y - 40).^2 <= 128));
%     lumex.csdd.show(I, lumex.csdd.detect(I), 'Color', 'red', 'LineWidth', 2);
%
%   See also lumex.csdd.detect.

given = lumex.internal.checkArguments('csdd', 'lumex.csdd.show', varargin, {'I', 'frames'}, ...
                                      {'Color', 'LineWidth', 'Parent', 'Range'});
% Everything is checked before a figure is opened or cleared.
checkImage(given.I);
[x, y] = circles(given.frames);
pixels = displayPixels(given.I, displayRange(given));
style = {'Color', lineColor(given), 'LineWidth', lineWidth(given)};
parent = parentAxes(given);

% The low-level forms of image and line leave the hold state alone.
if ~isempty(pixels)
    parent = newplot(parent);
    [height, width, ~] = size(pixels);
    image('Parent', parent, 'CData', pixels, 'XData', [1 width], 'YData', [1 height]);
    % Octave's gnuplot toolkit scales even true colour by CLim, and would draw the image white.
    set(parent, 'YDir', 'reverse', 'DataAspectRatio', [1 1 1], 'CLim', [0 255], 'Box', 'on', ...
        'XLim', 0.5 + [0, width], 'YLim', 0.5 + [0, height], 'Layer', 'top');
end
outline = line('Parent', parent, 'XData', x, 'YData', y, style{:});
if nargout == 0
    clear('outline');
end
end

function checkImage(I)
if ~(isRealArray(I) || (islogical(I) && ~issparse(I)))
    refuse('badClass', 'I', I, 'a real, full, numeric or logical array');
end
if ndims(I) > 3 || ~any(size(I, 3) == [1 3])
    refuse('badSize', 'I', I, 'H x W or H x W x 3');
end
end

function [x, y] = circles(frames)
% One polyline with a NaN after each circle: thousands of line objects would take minutes.
if ~isRealArray(frames)
    refuse('badClass', 'frames', frames, 'a real, full, numeric matrix');
end
if isempty(frames)
    % Octave's gnuplot toolkit can hang on a line that has no points at all.
    x = NaN;
    y = NaN;
    return
elseif ~ismatrix(frames) || size(frames, 1) ~= 3
    refuse('badSize', 'frames', frames, '3 x N, with columns [x; y; sigma]');
end
frames = double(frames);
bad = find(~all(isfinite(frames), 1) | frames(3, :) < 0, 1);
if ~isempty(bad)
    refuse('badValue', sprintf('frames(:, %d)', bad), frames(:, bad), 'finite, with sigma >= 0');
end
turn = [linspace(0, 2 * pi, 49), NaN]';
radius = sqrt(2) * frames(3, :);
x = reshape(frames(1, :) + cos(turn) * radius, 1, []);
y = reshape(frames(2, :) + sin(turn) * radius, 1, []);
end

function limits = displayRange(given)
I = given.I;
if isfield(given, 'Range')
    limits = given.Range;
    if ~(isRealArray(limits) && numel(limits) == 2 && all(isfinite(limits)) && ...
         limits(1) < limits(2))
        refuse('badValue', '''Range''', limits, 'finite [lo hi] with lo < hi');
    end
elseif isinteger(I)
    limits = [intmin(class(I)), intmax(class(I))];
else
    finite = I(isfinite(I));
    limits = [min([0, min(finite(:))]), max([1, max(finite(:))])];
end
limits = double(limits);
end

function pixels = displayPixels(I, limits)
% True colour, so that the figure's colormap is neither used nor changed.
pixels = uint8((double(I) - limits(1)) / (limits(2) - limits(1)) * 255);
pixels = repmat(pixels, [1, 1, 3 / size(I, 3)]);
end

function color = lineColor(given)
color = [1 1 0];
if ~isfield(given, 'Color')
    return
end
color = given.Color;
names = {'red', 'green', 'blue', 'cyan', 'magenta', 'yellow', 'black', 'white', ...
         'r', 'g', 'b', 'c', 'm', 'y', 'k', 'w'};
if ischar(color) && isrow(color) && any(strcmpi(color, names))
    color = lower(color);
elseif isRealArray(color) && numel(color) == 3 && all(color(:) >= 0 & color(:) <= 1)
    color = double(color(:)');
else
    refuse('badValue', '''Color''', color, ['[R G B] in 0..1 or one of ' strjoin(names, ', ')]);
end
end

function width = lineWidth(given)
width = 1;
if isfield(given, 'LineWidth')
    width = given.LineWidth;
    if ~(isRealArray(width) && isscalar(width) && isfinite(width) && width > 0)
        refuse('badValue', '''LineWidth''', width, 'a positive number');
    end
    width = double(width);
end
end

function parent = parentAxes(given)
if isfield(given, 'Parent')
    parent = given.Parent;
    if ~(isscalar(parent) && ishghandle(parent) && strcmp(get(parent, 'Type'), 'axes'))
        refuse('badValue', '''Parent''', parent, 'an axes handle');
    end
else
    parent = gca();
end
end

function yes = isRealArray(value)
yes = isnumeric(value) && isreal(value) && ~issparse(value);
end

function refuse(reason, name, value, wanted)
if ischar(value) && isrow(value)
    got = ['''' value ''''];
elseif strcmp(reason, 'badValue') && isRealArray(value) && ismatrix(value) && numel(value) <= 4
    got = mat2str(double(value), 6);
else
    got = lumex.internal.describe(value);
end
error(['lumex:csdd:show:' reason], 'lumex.csdd.show: %s is %s, but must be %s.', name, got, wanted);
end
