function job = readGisspaConfig(varargin)
%READGISSPACONFIG Read a GisSPA job: its config, micrograph list, projections and Euler file.
%   JOB = lumex.cryoem.readGisspaConfig(FILE) returns the arguments with which to run it:
%
%     particles = lumex.cryoem.pick(job.micrographs, job.map, folder, job.options{:});
%
%     micrographs  a STAR struct of the images from first up to last, with their optics. The
%                  amplitude contrast is GisSPA's fixed 0.07
%     map          the projections of template, and the eulers of eulerfile in RELION's convention
%     options      the other keys, as options of lumex.cryoem.pick; append your own to change them
%     output       the file that the config names, or '', for lumex.cryoem.writeGisspaList
%
%   The keys are input, template, eulerfile, angpix, phistep, energy, cs, Highres, Lowres and
%   diameter; and optionally kk (3), threshold (7), output, first, last, window_size, overlap,
%   phase_flip (0), norm_type (0), invert (0) and GPU_ID. An error names an unknown or missing key,
%   or a bad line. A path is relative to the current folder, or one above the file that names it.
%
%   HDF files are not read. Convert each with EMAN2, as in "e2proc2d.py name.hdf name.mrcs"; that
%   file is then read in its place, so the config and the list need no change.
%
%   Example:
%     folder = tempname();
%     mkdir(folder);
%     lumex.cryoem.writeMrc(fullfile(folder, 'cell.mrc'), randn(96), 4);
%     lumex.cryoem.writeMrc(fullfile(folder, 'views.mrcs'), rand(24, 24, 2), 4, 'Stack', true);
%     texts = {'cells.lst', '0 cell.mrc defocus=1.45 dfdiff=0.05 dfang=120'
%              'views.lst', '0 0\n45 30'
%              'config', ['input = cells.lst\ntemplate = views.mrcs\neulerfile = views.lst\n' ...
%                         'angpix = 4\nphistep = 30\nenergy = 300\ncs = 2.7\nHighres = 9\n' ...
%                         'Lowres = 100\ndiameter = 16\nphase_flip = 1']};
%     for k = 1:3
%         id = fopen(fullfile(folder, texts{k, 1}), 'w');
%         fprintf(id, texts{k, 2});
%         fclose(id);
%     end
%     job = lumex.cryoem.readGisspaConfig(fullfile(folder, 'config'));
%     particles = lumex.cryoem.pick(job.micrographs, job.map, folder, job.options{:});
%
%   See also lumex.cryoem.pick, lumex.cryoem.readGisspaList, lumex.cryoem.writeGisspaList.

name = 'lumex.cryoem.readGisspaConfig';
config = lumex.internal.call('cryoem', name, varargin, {'file'}, {});
try
    job = struct('micrographs', micrographsOf(config), 'map', stackOf(config));
catch cause
    error(lumex.internal.restatedError(cause, name));
end
job.options = optionsOf(config, size(job.map.projections, 1));
job.output = config.output;
end

function star = micrographsOf(config)
star.optics = struct('rlnOpticsGroup', 1, 'rlnMicrographPixelSize', config.angpix, ...
                     'rlnVoltage', config.energy, 'rlnSphericalAberration', config.cs, ...
                     'rlnAmplitudeContrast', 0.07);
star.micrographs = config.micrographs;
star.micrographs.rlnOpticsGroup = ones(size(config.micrographs.rlnDefocusU));
end

function stack = stackOf(config)
stack = struct('projections', lumex.cryoem.readMrc(config.template), 'eulers', config.eulers);
if size(stack.projections, 3) ~= size(stack.eulers, 1)
    error('lumex:badFile', '''%s'' holds %d projections, but eulerfile has %d lines of angles.', ...
          config.template, size(stack.projections, 3), size(stack.eulers, 1));
end
end

function options = optionsOf(config, side)
defaults = struct('kk', 3, 'threshold', 7, 'phase_flip', 0, 'norm_type', 0, 'invert', 0, ...
                  'window_size', 320);
for key = setdiff(fieldnames(defaults), fieldnames(config))'
    config.(key{1}) = defaults.(key{1});
end
% GisSPA pads a projection to its window, and masks it at 0.75 diameters with an edge of 12 pixels.
box = max(side, min(2 * ceil(0.75 * config.diameter + 12), config.window_size));
contrasts = {'light', 'dark'};
statistics = {'score', 'z'};
options = {'MapPixelSize', config.angpix, 'InPlaneStep', config.phistep, 'Weighting', 'isspa', ...
           'Overlap', config.kk, 'Resolution', [config.Lowres, config.Highres], 'Box', box, ...
           'Mask', 1.5 * config.diameter * config.angpix, ...
           'Radius', 0.8 * config.diameter * config.angpix, ...
           'PhaseFlipped', config.phase_flip == 0, 'Contrast', contrasts{config.invert + 1}, ...
           'Statistic', statistics{config.norm_type + 1}, 'Threshold', config.threshold};
if isfield(config, 'GPU_ID')
    options = [options, {'Device', config.GPU_ID + 1}];
end
end
