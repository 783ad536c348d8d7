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
width = lumex.internal.positiveOption('lumex.csdd.show', given, 'LineWidth', 1);
style = {'Color', lineColor(given), 'LineWidth', width};
parent = lumex.internal.parentAxes('lumex.csdd.show', given);

if ~isempty(pixels)
    parent = newplot(parent);
    lumex.internal.drawPixels(parent, pixels);
end
% The low-level form of line leaves the hold state alone.
outline = line('Parent', parent, 'XData', x, 'YData', y, style{:});
if nargout == 0
    clear('outline');
end
end

function checkImage(I)
if ~(lumex.internal.isRealArray(I) || (islogical(I) && ~issparse(I)))
    refuse('badClass', 'I', I, 'a real, full, numeric or logical array');
end
if ndims(I) > 3 || ~any(size(I, 3) == [1 3])
    refuse('badSize', 'I', I, 'H x W or H x W x 3');
end
end

function [x, y] = circles(frames)
if ~lumex.internal.isRealArray(frames)
    refuse('badClass', 'frames', frames, 'a real, full, numeric matrix');
end
if isempty(frames)
    frames = zeros(3, 0);
elseif ~ismatrix(frames) || size(frames, 1) ~= 3
    refuse('badSize', 'frames', frames, '3 x N, with columns [x; y; sigma]');
end
frames = double(frames);
bad = find(~all(isfinite(frames), 1) | frames(3, :) < 0, 1);
if ~isempty(bad)
    refuse('badValue', sprintf('frames(:, %d)', bad), frames(:, bad), 'finite, with sigma >= 0');
end
[x, y] = lumex.internal.circlePoints(frames(1, :), frames(2, :), sqrt(2) * frames(3, :));
end

function limits = displayRange(given)
I = given.I;
if isfield(given, 'Range')
    limits = lumex.internal.rangeOption('lumex.csdd.show', given, 'Range');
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
elseif lumex.internal.isRealArray(color) && numel(color) == 3 && all(color(:) >= 0 & color(:) <= 1)
    color = double(color(:)');
else
    refuse('badValue', '''Color''', color, ['[R G B] in 0..1 or one of ' strjoin(names, ', ')]);
end
end

function refuse(varargin)
lumex.internal.refuseArgument('lumex.csdd.show', varargin{:});
end
