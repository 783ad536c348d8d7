% One picking job spread over this machine's GPUs with parfor. Octave runs the loop in turn.

addpath(fileparts(fileparts(mfilename('fullpath'))));

% A simulated project. To use your own, replace this block with:
%   [starFile, mapFile, folder] = deal('CtfFind/job003/micrographs_ctf.star', 'map.mrc', 'Picks');
%   options = {'DefocusOffsets', -400:200:400};
project = tempname();
mkdir(project);
starFile = fullfile(project, 'micrographs_ctf.star');
mapFile = fullfile(project, 'map.mrc');
imageFile = fullfile(project, 'cell.mrc');
folder = fullfile(project, 'Picks');
[x, y, z] = ndgrid(-16:15);
map = 0;
for atom = [5 0 1; -4 3 -2; 0 -6 3; 2 4 6; -3 -2 -6]'
    map = map + exp(-((x - atom(1)).^2 + (y - atom(2)).^2 + (z - atom(3)).^2) / 3);
end
optics = struct('pixelSize', 4, 'voltage', 300, 'cs', 2.7, 'amplitudeContrast', 0.07, ...
                'defocusU', 9000, 'defocusV', 8500, 'defocusAngle', 30);
eulers = lumex.cryoem.orientations(40, 30);
lumex.cryoem.writeMrc(mapFile, map, 4);
lumex.cryoem.writeMrc(imageFile, lumex.cryoem.simulate(map, optics, [192 160], 'Particles', 5, ...
                                                       'Orientations', eulers, 'Score', 14), 4);
star.optics = struct('rlnOpticsGroup', 1, 'rlnMicrographPixelSize', 4, 'rlnVoltage', 300, ...
                     'rlnSphericalAberration', 2.7, 'rlnAmplitudeContrast', 0.07);
star.micrographs = struct('rlnMicrographName', {{imageFile}}, 'rlnOpticsGroup', 1, ...
                          'rlnDefocusU', 9000, 'rlnDefocusV', 8500, 'rlnDefocusAngle', 30);
lumex.cryoem.writeStar(starFile, star);
options = {'Orientations', eulers, 'FalsePositives', 0.01, 'Radius', 100};

% A shard for each GPU; without one, two on the CPU.
devices = num2cell(1:numel(lumex.devices()));
if isempty(devices)
    devices = {'cpu', 'cpu'};
end
count = numel(devices);
parfor k = 1:count
    lumex.cryoem.pick(starFile, mapFile, folder, options{:}, 'Shard', [k count], ...
                      'Device', devices{k}); %#ok<PFBNS>
end
[particles, survival] = lumex.cryoem.pick(starFile, mapFile, folder, options{:}, 'Shard', 'merge');
fprintf('Wrote %d particles to %s\n', numel(particles.rlnCoordinateX), ...
        fullfile(folder, 'particles.star'));

figure();
lumex.cryoem.showSurvival(survival(1));
