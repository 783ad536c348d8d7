function tests = testRelionFiles()
%TESTRELIONFILES RELION's own programs read our MRC and STAR files, and we read what they write.
    tests = localfunctions;
end

function output = relion(program, varargin)
    [status, ~] = system('command -v relion_star_handler');
    if status ~= 0
        skip('RELION is not installed');
    end
    [status, output] = system(['relion_' program, sprintf(' "%s"', varargin{:}), ' 2>&1']);
    assert(status == 0, '%s', output);
end

function star = particles()
    star.optics = struct('rlnOpticsGroup', 1, 'rlnOpticsGroupName', {{'opticsGroup1'}}, ...
                         'rlnVoltage', 300, 'rlnSphericalAberration', 2.7, ...
                         'rlnImagePixelSize', 2, 'rlnImageSize', 16, 'rlnImageDimensionality', 2);
    star.particles = struct('rlnImageName', {{'1@a.mrcs'; '2@a.mrcs'; '3@a.mrcs'}}, ...
                            'rlnMicrographName', {{'grid 1/a.mrc'; '00255'; 'data_#3.mrc'}}, ...
                            'rlnCoordinateX', [1.5; 2e-5; 4000], 'rlnOpticsGroup', [1; 1; 1], ...
                            'rlnNrOfSignificantSamples', [1e6; 2; 3], 'rlnAngleRot', [0; 0; 0], ...
                            'rlnAngleTilt', [0; 90; 0], 'rlnAnglePsi', [0; 0; 90]);
end

function again = throughRelion(star)
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    lumex.cryoem.writeStar([stem '.star'], star);
    relion('star_handler', '--i', [stem '.star'], '--o', [stem '2.star'], ...
           '--select', 'rlnCoordinateX', '--minval', '-1');
    again = lumex.cryoem.readStar([stem '2.star']);
end

function testAParticleListPassesThroughUnchanged()
    assertEqual(throughRelion(particles()), particles());
end

function testRelionConvertsAnOldListAsReadOpticsDoes()
    old = lumex.cryoem.readStar(dataFile('cryoem/star/sample_particles_relion30.star'));
    % RELION looks for the images' size, and can do without it.
    new = throughRelion(struct('unnamed', rmfield(old.model_class_1, 'rlnImageName')));
    values = @(star) cell2mat(struct2cell(lumex.cryoem.readOptics(star)));
    assert(isfield(new, 'optics'));
    assertClose(values(new), values(old), 1e-5);
end

function testLoopsArePrinted()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    star = lumex.cryoem.readStar(dataFile('cryoem/star/postprocess.star'));
    star.digits.rlnClassNumber = [1; 2];
    lumex.cryoem.writeStar([stem '.star'], star);
    printed = @(varargin) sscanf(relion('star_printtable', [stem '.star'], varargin{:}), '%f');
    assertEqual(printed('data_fsc', 'rlnAngstromResolution'), star.fsc.rlnAngstromResolution);
    assertEqual(printed('data_digits', 'rlnClassNumber'), [1; 2]);
end

function testRelionProjectsOurMapAtOurAngles()
    [stem, cleanup] = scratchFile(); %#ok<ASGLU>
    [x, y, z] = ndgrid(-8:7);
    lumex.cryoem.writeMrc([stem '.mrc'], exp(-((x - 3) .^ 2 + (y + 1) .^ 2 + (z - 2) .^ 2) / 3), 2);
    lumex.cryoem.writeStar([stem '.star'], particles());
    relion('project', '--i', [stem '.mrc'], '--ang', [stem '.star'], '--o', [stem '2']);
    [images, header] = lumex.cryoem.readMrc([stem '2.mrcs']);
    [~, peak] = max(reshape(images, [], 3));
    assertEqual([x(peak); y(peak)], [3 -2 -1; -1 -1 -3]);
    assertEqual(header.size, [16 16 3]);
end
