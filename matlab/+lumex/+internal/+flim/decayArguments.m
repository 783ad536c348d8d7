function decay = decayArguments(given)
%DECAYARGUMENTS Check the arguments of lumex.flim.showDecay, and gather what it draws.
%   DECAY has the counts y at the times t, their binWidth, the response irf at irfTimes, the pixel
%   (empty for the sum of all), and fitted, which is empty or holds a curve and a summary.

[counts, binWidth] = dataSet('d', given.d);
pixel = chosenPixel(given, counts);
if ~isempty(pixel)
    counts = counts(pixel(1), pixel(2), :);
end
y = summed(counts);
t = (0:numel(y) - 1)' * binWidth;
fitted = fitOf(given, pixel, numel(y));
[irfTimes, irf] = responseOf(given, binWidth, fitted);
decay = struct('t', t, 'y', y, 'binWidth', binWidth, 'irf', irf, 'irfTimes', irfTimes, ...
               'pixel', pixel, 'fitted', fitted);
end

function name = caller()
name = 'lumex.flim.showDecay';
end

function refuse(varargin)
lumex.internal.refuseArgument(caller(), varargin{:});
end

function [counts, binWidth] = dataSet(name, d)
lumex.internal.requireFields(caller(), name, d, {'counts', 'binWidth'}, ...
                             'a data set, as lumex.flim.read, count and decays return');
counts = cubeOf([name '.counts'], d.counts);
binWidth = d.binWidth;
if ~(lumex.internal.isRealArray(binWidth) && isscalar(binWidth) && ...
     binWidth >= 1e-5 && binWidth <= 1e9)
    refuse('badValue', [name '.binWidth'], binWidth, 'a positive time, from 1e-5 to 1e9 ns');
end
binWidth = double(binWidth);
end

function counts = cubeOf(name, counts)
if ~lumex.internal.isRealOrLogical(counts)
    refuse('badClass', name, counts, 'a real, full, numeric array');
elseif isvector(counts) && ~isempty(counts)
    counts = reshape(counts, 1, 1, []);
elseif ndims(counts) ~= 3 || size(counts, 3) == 0
    refuse('badSize', name, counts, 'rows x columns x bins, or a vector for one decay');
end
end

function y = summed(counts)
if isfloat(counts)
    counts(~isfinite(counts)) = 0;
end
y = reshape(sum(sum(counts, 1, 'double'), 2), [], 1);
end

function pixel = chosenPixel(given, counts)
% Empty for the sum of all pixels.
shape = [size(counts, 1), size(counts, 2)];
isPixel = @(p) all(p(:)' >= 1 & p(:)' <= shape & p(:)' == round(p(:)'));
pixel = lumex.internal.numericOption(caller(), given, 'Pixel', [], 2, isPixel, ...
                                     sprintf('[row column], from [1 1] to [%d %d]', shape));
if ~isfield(given, 'r')
    return
end
r = given.r;
fields = {'tau', 'fraction', 'photons', 'reducedDeviance', 'status', 'shift'};
lumex.internal.requireFields(caller(), 'r', r, fields, 'what lumex.flim.fit returns');
checkMaps(r);
if isempty(pixel) && isscalar(r.status)
    return
elseif ~isequal(size(r.status), shape) || isempty(r.status)
    refuse('badSize', 'r.status', r.status, ...
           sprintf('that of a fit of d, which has %dx%d pixels', shape));
elseif isempty(pixel)
    photons = r.photons;
    photons(isnan(r.tau(:, :, 1))) = -1;
    [~, brightest] = max(photons(:));
    [row, column] = ind2sub(shape, brightest);
    pixel = [row, column];
end
end

function checkMaps(r)
% Each field, and the one whose size it shares.
for pair = {'status', 'tau', 'fraction', 'photons', 'reducedDeviance'
            'status', 'tau', 'tau', 'status', 'status'}
    [name, map] = deal(['r.' pair{1}], r.(pair{1}));
    if ~lumex.internal.isRealArray(map)
        refuse('badClass', name, map, 'real and full, as lumex.flim.fit returns it');
    elseif ~isequal(size(map), size(r.(pair{2}))) || ...
           ~isequal([size(map, 1), size(map, 2)], size(r.status))
        refuse('badSize', name, map, 'of the same fit as the other fields');
    end
end
end

function fitted = fitOf(given, pixel, bins)
fitted = [];
if ~isfield(given, 'r')
    return
elseif isempty(pixel)
    pixel = [1 1];
end
r = given.r;
try
    curve = lumex.flim.curve(r, pixel);
catch cause
    error(lumex.internal.publicError(cause, 'flim', caller(), 'showDecay'));
end
if numel(curve) ~= bins
    refuse('badSize', 'the curve of r', curve, sprintf('that of a fit of d, with %d bins', bins));
end
shift = lumex.internal.finiteArgument(caller(), 'r.shift', r.shift, @isscalar, 'one time in ns');
fitted = struct('curve', curve, 'shift', shift, ...
                'summary', {summaryOf(r, pixel(1), pixel(2))});
end

function lines = summaryOf(r, row, column)
tau = r.tau(row, column, :);
status = r.status(row, column);
causes = {'masked out', 'too few photons', 'a count is negative or not finite', 'no convergence'};
if any(status == 1:4)
    lines = {['Not fitted: ' causes{status}]};
    return
elseif isscalar(tau)
    lines = {sprintf('\\tau = %#.3g ns', tau)};
else
    describe = @(k) sprintf('\\tau_%d = %#.3g ns (%.0f%%)', k, tau(k), ...
                            100 * r.fraction(row, column, k));
    lines = arrayfun(describe, 1:numel(tau), 'UniformOutput', false);
end
lines{end + 1} = sprintf('reduced deviance %.2f', r.reducedDeviance(row, column));
if status == 5
    lines{end + 1} = 'undetermined';
end
end

function [t, irf] = responseOf(given, binWidth, fitted)
irf = [];
if isfield(given, 'IRF') && isstruct(given.IRF)
    [counts, binWidth] = dataSet('IRF', given.IRF);
    irf = summed(counts);
elseif isfield(given, 'IRF') && isnumeric(given.IRF) && isscalar(given.IRF)
    refuse('badSize', '''IRF''', given.IRF, 'a data set or a vector of counts, not one number');
elseif isfield(given, 'IRF')
    irf = summed(cubeOf('''IRF''', given.IRF));
end
t = (0:numel(irf) - 1)' * binWidth;
if ~isempty(fitted)
    t = t + fitted.shift;
end
end
