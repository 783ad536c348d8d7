function tests = testScarceMemory()
%TESTSCARCEMEMORY A call that outgrows the memory, at whatever step, gives an error.
    tests = localfunctions;
end

function assertWorksOnceItFits(setUp, expression, expected)
% A new host takes all the memory that it may, and gives it back bit by bit until the call works.
    if ~isunix() || ismac() || ~exist('OCTAVE_VERSION', 'builtin')
        skip('memory is capped for Octave on Linux only');
    end
    lines = {
        'setenv(''LUMEX_THREADS'', ''2''); setenv(''LUMEX_DEVICE'', ''cpu'');'
        sprintf('%s; call = @() %s;', setUp, expression)
        'call(); ballast = cell(1, 1000);'
        'try, for k = 1:1000, ballast{k} = zeros(2^19, 1); end, catch, end'
        'for k = k - 1:-1:1'
        '    ballast{k} = [];'
        '    try, fprintf(''gave %d\n'', call()); break'
        '    catch failure, disp(failure.identifier); end'
        'end'};
    [status, output] = runCapped(lines, 120, 2000);
    assert(status == 0, 'The host ended with status %d:\n%s', status, output);
    assertMentions(output, sprintf('gave %d', expected));
    assert(isempty(regexp(output, 'lumex:\w+:\w+:(?!outOfMemory)', 'once')), '%s', output);
end

function assertCountsOnceItFits(text, expression, expected)
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes(file, text);
    assertWorksOnceItFits(['file = ' quoted(file)], ['numel(' expression ')'], expected);
end

function testAStarFile()
    row = ['12.5 ' repmat('a', 1, 400) sprintf('.mrc\n')];
    assertCountsOnceItFits([sprintf('data_picks\nloop_\n_x\n_name\n'), repmat(row, 1, 1e5)], ...
                           'getfield(lumex.cryoem.readStar(file), ''picks'', ''x'')', 1e5);
end

function testAGisspaList()
    assertCountsOnceItFits(sprintf('1 s%07d.mrcs defocus=1 dfdiff=0 dfang=0\n', 1:2e5), ...
                           'getfield(lumex.cryoem.readGisspaList(file), ''rlnDefocusU'')', 2e5);
end

function testARegionFileInUtf16()
    row = ['5 6 1 0 1' repmat(' 0.123456789', 1, 32) sprintf('\n')];
    text = [sprintf('32\n20000\n'), repmat(row, 1, 2e4)];
    assertCountsOnceItFits([255 254, bytesOf(double(text), 'uint16')], ...
                           'lumex.csdd.readRegions(file)', 5 * 2e4);
end

function testAGeometry()
    text = ['<RTKThreeDCircularGeometry version="3">' ...
            '<SourceToIsocenterDistance>600</SourceToIsocenterDistance>' ...
            '<SourceToDetectorDistance>1000</SourceToDetectorDistance>' ...
            sprintf('<Projection><GantryAngle>%g</GantryAngle></Projection>\n', (1:1e5) / 300) ...
            '</RTKThreeDCircularGeometry>'];
    assertCountsOnceItFits(text, 'getfield(lumex.ct.readGeometry(file), ''angles'')', 1e5);
end

function testAnAntennaList()
    text = [sprintf('name,east,north,up\n'), sprintf('A%d,%d,2,3\n', [1:1e5; 1:1e5])];
    assertCountsOnceItFits(text, 'getfield(lumex.radio.readLayout(file), ''name'')', 1e5);
end

function testAnInstrumentResponse()
    text = [sprintf('Time (ps);Counts\n'), sprintf('%d;%d\n', [0:59999; 1 + mod(0:59999, 77)])];
    assertCountsOnceItFits(text, 'getfield(lumex.flim.readIrf(file), ''counts'')', 6e4);
end

function testWhitening()
    assertWorksOnceItFits('X = randn(3001, 2999, ''single'')', ...
                          'numel(lumex.cryoem.whiten(X, 1))', 3001 * 2999);
end

function testAReconstruction()
    setUp = ['g = lumex.ct.geometry(600, 1000, 0:60:359); p = lumex.ct.grid([512 512], 1); ' ...
             'p = lumex.ct.projectPhantom(lumex.ct.ellipsoids(''shepplogan'', 60), g, p); ' ...
             'voxels = lumex.ct.grid([128 128 128], 1)'];
    assertWorksOnceItFits(setUp, ['numel(getfield(lumex.ct.reconstruct(p, g, voxels, ' ...
                                  '''Iterations'', 1), ''data''))'], 128^3);
end
