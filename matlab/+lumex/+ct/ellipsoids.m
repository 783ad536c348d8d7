function table = ellipsoids(varargin)
%ELLIPSOIDS The table of a head phantom made of ellipsoids.
%   E = lumex.ct.ellipsoids(NAME, RADIUS) is a 10 x 10 table for lumex.ct.phantom and
%   lumex.ct.projectPhantom. The head reaches 0.69, 0.90 and 0.92 times RADIUS (in mm) from the
%   isocentre along x, y and z. NAME is one of
%
%     'shepplogan'  the 3-D Shepp-Logan phantom as RTK has it: skull 2, brain 1.02, and features
%                   that differ from the brain by 0.01 or 0.02. 'shepp-logan' does too
%     'modified'    the same shapes with more contrast: skull 1, brain 0.2, features 0.1 or 0.2
%
%   Each row is one ellipsoid, and densities add where they overlap:
%
%     [density, centre x y z, semi-axes a b c, angles about x y z]
%
%   The semi-axes start along x, y and z. The ellipsoid is then turned about x, then y, then z,
%   right-handed and in degrees. Edit the table or write your own; to get attenuation in 1/mm,
%   scale the first column.
%
%   Example:
%     e = lumex.ct.ellipsoids('shepplogan', 64);
%     e(:, 1) = 0.02 * e(:, 1);                     % about water's attenuation
%     e(end + 1, :) = [0.1, 20 0 10, 2 2 6, 0 30 0];   % an implant
%
%   See also lumex.ct.phantom, lumex.ct.projectPhantom.

caller = 'lumex.ct.ellipsoids';
given = lumex.internal.checkArguments('ct', caller, varargin, {'name', 'radius'}, {});
names = {'shepplogan', 'shepp-logan', 'modified'};
name = lumex.internal.choiceOption(caller, given, 'name', names);
wanted = 'one positive length in mm';
radius = lumex.internal.finiteArgument(caller, 'radius', given.radius, @isscalar, wanted);
if radius <= 0
    lumex.internal.refuseArgument(caller, 'badValue', 'radius', radius, wanted);
end

table = [
     2      0     0      0      0.69   0.9   0.92   0    0  0
    -0.98   0     0      0      0.6624 0.88  0.874  0    0  0
    -0.02  -0.22 -0.25   0      0.41   0.21  0.16   0 -108  0
    -0.02   0.22 -0.25   0      0.31   0.22  0.11   0  -72  0
     0.02   0    -0.25   0.35   0.21   0.5   0.25   0    0  0
     0.02   0    -0.25   0.1    0.046  0.046 0.046  0    0  0
     0.01  -0.08 -0.25  -0.65   0.046  0.02  0.023  0    0  0
     0.01   0.06 -0.25  -0.65   0.046  0.02  0.023  0  -90  0
     0.02   0.06  0.625 -0.105  0.056  0.1   0.04   0  -90  0
    -0.02   0     0.625  0.1    0.056  0.1   0.056  0    0  0
];
table(:, 2:7) = radius * table(:, 2:7);
if strcmp(name, 'modified')
    table(:, 1) = [1; -0.8; 10 * table(3:end, 1)];
end
end
