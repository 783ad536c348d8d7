% From a map and a RELION table of micrographs to a particle list on disk and a figure.

addpath(fileparts(fileparts(mfilename('fullpath'))));

% A simulated project. To use your own, run this from its folder, and replace this block with:
%   micrographsFile = 'CtfFind/job003/micrographs_ctf.star';
%   mapFile = 'map.mrc';
%   output = 'Picks';
%   [diameter, step] = deal(250, 2.5);   % the particle's in angstroms; between views in degrees
folder = tempname();
mkdir(folder);
micrographsFile = fullfile(folder, 'micrographs_ctf.star');
mapFile = fullfile(folder, 'map.mrc');
output = fullfile(folder, 'Picks');
[diameter, step] = deal(75, 20);
[x, y, z] = ndgrid(-16:15);
blob = @(x0, y0, z0) exp(-((x - x0).^2 + (y - y0).^2 + (z - z0).^2) / 4);
map = single(blob(5, 0, 0) + blob(-4, 3, 1) + blob(0, -6, 2) + blob(-2, 0, -5) + blob(2, 2, 0));
lumex.cryoem.writeMrc(mapFile, map, 4);
star.optics = struct('rlnOpticsGroup', 1, 'rlnOpticsGroupName', 'opticsGroup1', ...
                     'rlnMicrographPixelSize', 4, 'rlnVoltage', 300, ...
                     'rlnSphericalAberration', 2.7, 'rlnAmplitudeContrast', 0.07);
star.micrographs = struct('rlnMicrographName', {fullfile(folder, {'a.mrc'; 'b.mrc'})}, ...
                          'rlnOpticsGroup', [1; 1], 'rlnDefocusU', [9000; 12000], ...
                          'rlnDefocusV', [8600; 11500], 'rlnDefocusAngle', [30; 110]);
lumex.cryoem.writeStar(micrographsFile, star);
optics = lumex.cryoem.readOptics(micrographsFile);
for k = 1:2
    micrograph = lumex.cryoem.simulate(map, optics(k), [224 160], 'Particles', 6, 'Seed', k);
    lumex.cryoem.writeMrc(star.micrographs.rlnMicrographName{k}, micrograph, 4);
end

% A real job takes hours. If it is stopped, the same call resumes it.
[particles, survival] = lumex.cryoem.pick(micrographsFile, mapFile, output, ...
                                          'AngularStep', step, 'InPlaneStep', 0.6 * step, ...
                                          'Radius', 0.8 * diameter, 'FalsePositives', 0.1);
fprintf('Wrote %d particles to %s\n', numel(particles.rlnCoordinateX), ...
        fullfile(output, 'particles.star'));

% The first micrograph's particles. RELION counts pixels from 0.
[optics, micrographs] = lumex.cryoem.readOptics(micrographsFile);
name = micrographs.rlnMicrographName{1};
isHere = strcmp(particles.rlnMicrographName, name);
p = struct('x', particles.rlnCoordinateX(isHere) + 1, 'y', particles.rlnCoordinateY(isHere) + 1, ...
           'score', particles.lumexScore(isHere));

figure('Position', [100 100 1300 450]);
lumex.cryoem.showPicks(lumex.cryoem.readMrc(name), p, 'Parent', subplot(1, 2, 1), ...
                       'Diameter', 1.3 * diameter / optics(1).pixelSize);
lumex.cryoem.showSurvival(survival(1), 'Parent', subplot(1, 2, 2));
