function data = referenceFdk(proj, g, grid, varargin)
%REFERENCEFDK The data that lumex.ct.fdk should give, in double, straight from RTK's formulas.
%   It takes the same options, but only angles that differ and leave at most one wide gap.

    o = struct('Window', 'ramlak', 'Cutoff', 1, 'Padding', 0, 'Motion', [], 'Phase', []);
    for k = 1:2:numel(varargin)
        o.(varargin{k}) = varargin{k + 1};
    end
    [measured, rows, views] = size(proj.data);
    u = proj.origin(1) + (0:measured - 1)' * proj.spacing(1);
    v = proj.origin(2) + (0:rows - 1) * proj.spacing(2);
    [redundancy, side, isShort] = redundancyOf(g, u);
    data = double(proj.data) .* reshape(redundancy, measured, 1, views);
    data = data .* rayWeights(g, u, v, isShort);
    if side > 0
        data = [zeros(size(data)); data];
        proj.origin(1) = proj.origin(1) - measured * proj.spacing(1);
    elseif side < 0
        data = [data; zeros(size(data))];
    end
    extent = min(floor(o.Padding * size(data, 1)), measured);
    proj.data = reshape(ramp(data(:, :), extent, o) / proj.spacing(1), size(data));
    data = sumOverViews(proj, g, grid, o.Motion, o.Phase);
end

function [weights, side, isShort] = redundancyOf(g, u)
% Columns x views.
    [sid, sdd, sx] = deal(g.sid', g.sdd', g.sourceOffset(:, 1)');
    l = u + g.projectionOffset(:, 1)';
    angleOf = @(l) l;
    if sdd(1) > 0
        rho = hypot(sid, sx);
        m = (l - sx) .* sid ./ sdd + sx;
        l = m .* sid ./ (rho - m .* sx ./ rho);
        angleOf = @(l) atan(l ./ rho);
    end
    [lo, hi] = deal(max(l(1, :)), min(l(end, :)));
    side = sign(lo + hi) * (abs(lo + hi) > 0.1 * (hi - lo));
    sorted = sort(mod(g.angles, 360));
    gaps = diff([sorted(end) - 360; sorted]);
    [gap, first] = max(gaps);
    isShort = gap >= max(20, 2.75 * median(gaps));
    weights = ones(size(l));
    if side ~= 0
        weights = 1 + side * sin(pi / 2 * max(-1, min(1, angleOf(l) ./ angleOf(min(-lo, hi)))));
    elseif isShort && sdd(1) > 0
        d = (pi - gap * pi / 180) / 2;
        b = repmat(mod(mod(g.angles', 360) - sorted(first), 360) * pi / 180, numel(u), 1);
        a = -angleOf(l);
        rising = 2 * sin(pi * b ./ (4 * (d - a))).^2;
        weights = 2 * sin(pi * (pi + 2 * d - b) ./ (4 * (d + a))).^2;
        weights(b <= pi - 2 * a) = 2;
        weights(b <= 2 * d - 2 * a) = rising(b <= 2 * d - 2 * a);
    end
end

function weights = rayWeights(g, u, v, isShort)
    views = numel(g.angles);
    weights = ones(numel(u), numel(v), views);
    if g.sdd(1) == 0
        period = 2 * pi / (1 + isShort);
        ds = halfGaps(g.angles * pi / 180, period, false);
        weights = weights .* reshape(ds * pi / period, 1, 1, views);
        return
    end
    S = zeros(views, 3);
    for k = 1:views
        S(k, :) = -g.matrices(:, 1:3, k) \ g.matrices(:, 4, k);
    end
    s = atan2(S(:, 1), S(:, 3));
    ds = halfGaps(s, 2 * pi, isShort);
    for k = 1:views
        [sid, sdd, T] = deal(g.sid(k), g.sdd(k), s(k) - g.angles(k) * pi / 180);
        U = u + g.projectionOffset(k, 1) + (sdd - sid) * tan(T);
        V = v + g.projectionOffset(k, 2) - g.sourceOffset(k, 2);
        weights(:, :, k) = ds(k) * sdd * norm(S(k, :)) / (2 * sid^2) * ...
            (sdd / cos(T) - U * sin(T)) ./ sqrt(sdd^2 + V.^2 + (U - sdd * tan(T)).^2);
    end
end

function ds = halfGaps(angles, period, isOpen)
    [sorted, order] = sort(mod(angles, period));
    before = diff([sorted(end) - period; sorted]);
    if isOpen
        before(before == max(before)) = 0;
    end
    ds(order) = (before + circshift(before, -1)) / 2;
end

function rows = ramp(rows, extent, o)
    width = size(rows, 1);
    k = (1:extent - 1)';
    N = 2^nextpow2(2 * (width + numel(k)));
    taper = sin((extent - k) * pi / (2 * extent - 2)).^0.75;
    lines = zeros(N, size(rows, 2));
    lines(1:width, :) = rows;
    lines(N + 1 - k, :) = (2 * rows(1, :) - rows(1 + k, :)) .* taper;
    lines(width + k, :) = (2 * rows(width, :) - rows(width - k, :)) .* taper;

    j = min(0:N - 1, N:-1:1)';
    h = -mod(j, 2) ./ (pi * j).^2;
    h(1) = 1 / 4;
    n = max(round(o.Cutoff * (N / 2 + 1)), 1);
    x = pi * j / n;
    windows = struct('ramlak', 1, 'shepplogan', [1; sin(x(2:end) / 2) ./ (x(2:end) / 2)], ...
        'cosine', cos(x / 2), 'hamming', 0.54 + 0.46 * cos(x), 'hann', 0.5 + 0.5 * cos(x));
    lines = real(ifft(fft(lines) .* (fft(h) .* windows.(o.Window) .* (j < n))));
    rows = lines(1:width, :);
end

function data = sumOverViews(proj, g, grid, field, phases)
    [i, j, k] = ndgrid(0:grid.size(1) - 1, 0:grid.size(2) - 1, 0:grid.size(3) - 1);
    points = grid.origin + [i(:), j(:), k(:)] .* grid.spacing;
    shifts = framesAt(field, points);
    frames = size(shifts, 3);
    if isempty(phases)
        phases = zeros(size(g.angles));
    end
    data = zeros(numel(i), 1);
    for view = 1:numel(g.angles)
        place = mod(phases(view), 1) * frames;
        around = mod(floor(place) + [0 1], frames) + 1;
        share = place - floor(place);
        moved = points + (1 - share) * shifts(:, :, around(1)) + share * shifts(:, :, around(2));
        abw = [moved, ones(numel(i), 1)] * g.matrices(:, :, view)';
        depth = abw(:, 3);
        if g.sdd(view) > 0
            depth = -depth / g.sid(view);
        end
        seen = depth > 0;
        pixels = (abw(seen, 1:2) ./ abw(seen, 3) - proj.origin(1:2)) ./ proj.spacing(1:2);
        data(seen) = data(seen) + bilinear(proj.data(:, :, view), pixels) ./ depth(seen).^2;
    end
    data = reshape(data, size(i));
end

function shifts = framesAt(field, points)
% Points x 3 x frames.
    shifts = zeros(size(points));
    if isempty(field)
        return
    end
    [nx, ny, nz, ~] = size(field.data);
    nodes = 1 + (points - field.origin) ./ field.spacing;
    shifts = referenceSamples(field.data(:, :, :, :), nodes, 'linear', 'clamp', false);
    shifts = reshape(shifts .* all(nodes >= 0.5 & nodes < [nx ny nz] + 0.5, 2), ...
        size(points, 1), 3, []);
end

function values = bilinear(panel, pixels)
% For indices from 0, with zeros all round.
    padded = zeros(size(panel) + 3);
    padded(2:end - 2, 2:end - 2) = panel;
    pixels = min(max(pixels, -1), size(panel)) + 2;
    f = pixels - floor(pixels);
    at = @(du, dv) padded(floor(pixels(:, 1)) + du + ...
        size(padded, 1) * (floor(pixels(:, 2)) + dv - 1));
    values = (1 - f(:, 2)) .* ((1 - f(:, 1)) .* at(0, 0) + f(:, 1) .* at(1, 0)) + ...
        f(:, 2) .* ((1 - f(:, 1)) .* at(0, 1) + f(:, 1) .* at(1, 1));
end
