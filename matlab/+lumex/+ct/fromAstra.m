function [g, panel, order] = fromAstra(varargin)
%FROMASTRA The geometry and panel of ASTRA's cone_vec vectors.
%   [G, PANEL, ORDER] = lumex.ct.fromAstra(VECTORS, [COLUMNS ROWS]) takes a row for each view:
%   the source, the panel's centre, and the steps from column to column and from row to row,
%   each as X Y Z. For a 'cone' geometry, astra_geom_2vec makes them. Lengths are taken as mm.
%   PANEL is centred, and every ray is where ASTRA has it.
%
%   ASTRA turns about its Z, and Lumex about y. Arrays are permuted, and never flipped:
%
%     proj.data = permute(astraProjections, [1 3 2])   % from column x view x row
%     vol.data = permute(astraVolume, ORDER)           % from X x Y x Z; ipermute goes back
%
%   Our x, y and z are ASTRA's axes ORDER. It is [2 3 1] if cross(column step, row step) points
%   towards the source, as in ASTRA's own 'cone', whose angle A becomes A - 90 degrees. For a
%   mirrored panel it is [1 3 2]. ASTRA's default volume, of N = [NX NY NZ] voxels, is
%   lumex.ct.grid(N(ORDER), 1).
%
%   The pixels must be rectangles of one size and handedness in all views, to 1e-5, and the
%   origin must lie in front of the source.
%
%   Example:
%     a = (0:10:350)';
%     o = zeros(size(a));
%     vectors = [600 * [sind(a), -cosd(a), o], 400 * [-sind(a), cosd(a), o], ...
%                0.8 * [cosd(a), sind(a), o], 0.8 * [o, o, o + 1]];
%     [g, panel, order] = lumex.ct.fromAstra(vectors, [96 64]);
%     disp([g.sid(1), g.sdd(1)])   % 600 1000
%
%   See also lumex.ct.geometry, lumex.ct.grid, lumex.ct.readGeometry.

caller = 'lumex.ct.fromAstra';
given = lumex.internal.checkArguments('ct', caller, varargin, {'vectors', 'panelSize'}, {});
vectors = lumex.internal.finiteArgument(caller, 'vectors', given.vectors, ...
    @(v) ismatrix(v) && size(v, 2) == 12 && ~isempty(v) && size(v, 1) <= 1e6, ...
    'views x 12, with 1 to a million views');
wanted = '[columns rows], in whole numbers from 1 to 65536';
sides = lumex.internal.finiteArgument(caller, 'panelSize', given.panelSize, ...
    @(s) numel(s) == 2, wanted);
if any(sides < 1 | sides > 65536 | sides ~= round(sides))
    lumex.internal.refuseArgument(caller, 'badValue', 'panelSize', sides, wanted);
end
require(all(abs(vectors) <= 1e8, 2), 'badValue', 'lengths must not exceed 1e8');

[u, v] = deal(vectors(:, 7:9), vectors(:, 10:12));
spacing = [lengths(u), lengths(v)];
tolerance = 1e-5;
require(all(spacing >= 1e-9, 2), 'badValue', 'both pixel steps must be at least 1e-9 long');
require(all(abs(spacing ./ spacing(1, :) - 1) <= tolerance, 2), 'varyingPixels', ...
    'the pixels must be as large as in view 1');
require(abs(dot(u, v, 2)) <= tolerance * prod(spacing, 2), 'skewedPixels', ...
    'the steps between columns and between rows must be at right angles');
facing = dot(cross(u, v, 2), vectors(:, 1:3) - vectors(:, 4:6), 2) ./ prod(spacing, 2);
require(abs(facing) >= 1e-9, 'badValue', 'the source must lie outside the plane of the panel');
require(sign(facing) == sign(facing(1)), 'varyingPixels', ...
    'the source must see the same side of the panel as in view 1');

% An odd permutation mirrors the world, which makes a left-handed panel right-handed.
order = [2 3 1];
if facing(1) < 0
    order = [1 3 2];
end
g = geometryOf(vectors(:, [order, 3 + order, 6 + order, 9 + order]));
panel = lumex.ct.grid(sides, mean(spacing, 1));
end

function g = geometryOf(vectors)
[source, centre] = deal(vectors(:, 1:3), vectors(:, 4:6));
u = vectors(:, 7:9) ./ lengths(vectors(:, 7:9));
normal = cross(u, vectors(:, 10:12), 2);
normal = normal ./ lengths(normal);
v = cross(normal, u, 2);
sid = dot(source, normal, 2);
require(sid > 0, 'badValue', 'the origin must lie in front of the source');

gantry = atan2(normal(:, 1), normal(:, 3));
level = [cos(gantry), 0 * gantry, -sin(gantry)];
outOfPlane = atan2(-normal(:, 2), hypot(normal(:, 1), normal(:, 3)));
inPlane = atan2(dot(u, cross(normal, level, 2), 2), dot(u, level, 2));
g = lumex.ct.geometry(sid, dot(source - centre, normal, 2), mod(degrees(gantry), 360), ...
    'ProjectionOffset', [dot(centre, u, 2), dot(centre, v, 2)], ...
    'SourceOffset', [dot(source, u, 2), dot(source, v, 2)], ...
    'OutOfPlane', degrees(outOfPlane), 'InPlane', degrees(inPlane));
end

function angles = degrees(radians)
% Rounding must not tilt an upright scan, which has faster projectors.
angles = radians / pi * 180;
isSquare = abs(angles - 90 * round(angles / 90)) < 1e-10;
angles(isSquare) = 90 * round(angles(isSquare) / 90);
end

function result = lengths(rows)
result = sqrt(sum(rows.^2, 2));
end

function require(holds, reason, rule)
if ~all(holds)
    error(['lumex:ct:fromAstra:' reason], ...
        'lumex.ct.fromAstra: in vectors, %s, but view %d breaks that.', rule, find(~holds, 1));
end
end
