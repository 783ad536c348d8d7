function tests = testGisspaConfig()
%TESTGISSPACONFIG A GisSPA job, from its config to its list of hits.
    tests = localfunctions;
end

function text = configText()
    text = ['# Requested\ninput     = Data/images.lst\ntemplate  = Data/views.hdf\n' ...
            'eulerfile = Data/views.lst\nangpix    = 3\nphistep   = 30 \nenergy    = 300\n' ...
            'cs        = 2.7\nHighres   = 7\nLowres    = 100\ndiameter  = 14\n\n# Optional\n'];
end

function [folder, cleanup] = jobFolder()
% The list's paths are relative to the list, and the config's to the folder above the config.
    [folder, cleanup] = scratchFile();
    mkdir(fullfile(folder, 'Data', 'Image'));
    write(folder, 'images.lst', ['#LST\n' sprintf(['%d\\tImage/cell.hdf\\tdefocus=0.5\\t' ...
        'dfdiff=0.04\\tdfang=120\\tcenter=720.0,720.0\\n'], 0:2)]);
    write(folder, 'views.lst', '       0\t       0\t       0\n 40\t120\t0\n110\t-77.5\t0.0\n');
    writeStack(folder, 'views.mrcs', rand(24, 24, 3));
    writeStack(folder, 'Image/cell.mrcs', rand(8, 8, 3));
end

function write(folder, name, text)
    writeBytes(fullfile(folder, 'Data', name), sprintf(text));
end

function writeStack(folder, name, stack)
    lumex.cryoem.writeMrc(fullfile(folder, 'Data', name), stack, 3, 'Stack', true);
end

function job = jobOf(folder, text)
    write(folder, 'config', text);
    job = lumex.cryoem.readGisspaConfig(fullfile(folder, 'Data', 'config'));
end

function testKeysAndTheirDefaults()
    [folder, cleanup] = jobFolder(); %#ok<ASGLU>
    job = jobOf(folder, configText());
    expected = struct('MapPixelSize', 3, 'InPlaneStep', 30, 'Weighting', 'isspa', 'Overlap', 3, ...
        'Resolution', [100 7], 'Box', 46, 'Mask', 63, 'Radius', 0.8 * 14 * 3, ...
        'PhaseFlipped', true, 'Contrast', 'light', 'Statistic', 'score', 'Threshold', 7);
    assertEqual(struct(job.options{:}), expected);
    assertEqual(job.map.eulers, [-90 0 90; 30 40 90; -167.5 110 90]);
    optics = lumex.cryoem.readOptics(job.micrographs);
    assertEqual(size(optics), [3 1]);
    o = optics(3);
    assertClose([o.pixelSize o.voltage o.cs o.amplitudeContrast o.defocusU o.defocusV ...
                 o.defocusAngle], [3 300 2.7 0.07 5400 4600 30], 1e-9);

    job = jobOf(folder, [configText() 'kk = 5\nthreshold = 8\noutput = Out/hits.lst\n' ...
        'first = 1\nlast = 2\nwindow_size = 32\nphase_flip = 1\nGPU_ID = 0\noverlap = 18\n' ...
        'norm_type = 1\ninvert = 1']);
    assertEqual(job.options([7:8, 11:12, 17:end]), {'Overlap', 5, 'Box', 32, 'PhaseFlipped', ...
        false, 'Contrast', 'dark', 'Statistic', 'z', 'Threshold', 8, 'Device', 1});
    assertEqual(job.output, 'Out/hits.lst');
    assertEqual(regexprep(job.micrographs.micrographs.rlnMicrographName, '@.*Data', '@'), ...
        {'2@/Image/cell.mrcs'});
end

function testFilesAsPeopleSaveThem()
    [folder, cleanup] = jobFolder(); %#ok<ASGLU>
    clean = jobOf(folder, configText());
    for change = {'\n', '\r\n'; '\n', '\r'; ' = ', '='; 'angpix ', 'ANGPIX\t'
                  '# R', '\357\273\277#'; '2.7', '2.7  # mm'
                  'Data/views.lst', '"Data/views.lst"'; '14\n', '14\ncs=2.7\n'}'
        assertEqual(jobOf(folder, strrep(configText(), change{:})), clean, change{2});
    end
    for text = {'alt,az\r\n0,0\r\n40,120\r\n,\r\n110,-77.5', '0;0;0\n40; 120; 0\n110;-77.5;0\n\n'}
        write(folder, 'views.lst', text{1});
        assertEqual(jobOf(folder, configText()), clean);
    end
end

function testBadConfigsAreNamedWithTheirLine()
    [folder, cleanup] = jobFolder(); %#ok<ASGLU>
    slips = {'angpix ', 'apix ', {'line 5', 'apix', 'unknown', 'angpix'}
             'energy    = 300\ncs        = 2.7\n', '', {'no line sets energy, cs'}
             '= 3\n', '= 3,336\n', {'line 5', '3,336'}
             '= 30 ', '= 0', {'line 6', 'phistep', 'above 0'}
             '= 30 ', '30', {'line 6', 'key = value'}
             '# Optional', 'cs = 2', {'line 13', 'line 8'}
             '# Optional', 'invert = 2', {'line 13', '0 or 1'}
             '# Optional', 'first = 0.5', {'line 13', 'whole'}
             '# Optional', 'first = 3', {'first', '3 images'}};
    for slip = slips'
        assertError(@() jobOf(folder, strrep(configText(), slip{1:2})), ...
            'lumex:cryoem:readGisspaConfig:badFile', slip{3}{:});
    end
    for slip = {'0 0\n1 0 9 0\n', '4 columns'; '0 0\n4 1 0\n', 'line 2'; '0 0\n4,5\t1', '4,5'
                '0 0\n1 1', '3 projections'; '#\n', 'no angles'}'
        write(folder, 'views.lst', slip{1});
        assertError(@() jobOf(folder, configText()), 'lumex:cryoem:readGisspaConfig:badFile', ...
            slip{2});
    end
end

function testHdfIsAnsweredWithHowToConvertIt()
    [folder, cleanup] = jobFolder(); %#ok<ASGLU>
    assertError(@() jobOf(folder, strrep(configText(), 'views.hdf', 'other.hdf')), ...
        'lumex:cryoem:readGisspaConfig:unsupported', 'e2proc2d.py Data/other.hdf Data/other.mrcs');
    assertError(@() jobOf(folder, strrep(configText(), 'images.lst', 'other.lst')), ...
        'lumex:cryoem:readGisspaConfig:cannotRead', 'Data/other.lst');
end

function testAJobRunsFromItsConfig(device)
    [folder, cleanup] = jobFolder(); %#ok<ASGLU>
    [project, removal] = pickProject(); %#ok<ASGLU>
    writeStack(folder, 'views.mrcs', ...
        lumex.cryoem.project(project.map, [-90 0 90; 30 40 90; -167.5 110 90]));
    optics = struct('pixelSize', 3, 'voltage', 300, 'cs', 2.7, 'amplitudeContrast', 0.07, ...
        'defocusU', 5400, 'defocusV', 4600, 'defocusAngle', 30);
    truth = struct('x', 41, 'y', 30, 'rot', 30, 'tilt', 40, 'psi', 150, 'defocusOffset', 0);
    images = randn(90, 75, 3);
    images(:, :, 2) = lumex.cryoem.simulate(project.map, optics, [90 75], 'Particles', truth, ...
        'Score', 25, 'Contrast', 'light');
    writeStack(folder, 'Image/cell.mrcs', images);

    job = jobOf(folder, [configText() 'phase_flip = 1\nthreshold = 9']);
    particles = lumex.cryoem.pick(job.micrographs, job.map, folder, job.options{:}, ...
        'Device', device, 'Progress', false);
    lumex.cryoem.writeGisspaList(fullfile(folder, 'hits.lst'), particles);
    hits = fileread(fullfile(folder, 'hits.lst'));
    assertEqual(regexprep(hits, '\t[^\t]*Data|\tscore=\S+|\.0+(?=\D)', ''), sprintf([ ...
        '1/Image/cell.mrcs\tdefocus=0.500000\tdfdiff=0.040000\tdfang=120\teuler=40,120,60\t' ...
        'center=40,29\n']));
end
