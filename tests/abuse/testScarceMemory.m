function tests = testScarceMemory()
%TESTSCARCEMEMORY A large text file that outgrows the memory, at whatever step, gives an error.
    tests = localfunctions;
end

function assertReadOnceItFits(expected, count, text)
% A new host takes all the memory that it may, and gives it back bit by bit until `count` works.
    if ~isunix() || ismac() || ~exist('OCTAVE_VERSION', 'builtin')
        skip('memory is capped for Octave on Linux only');
    end
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    writeBytes(file, text);
    lines = {
        'setenv(''LUMEX_THREADS'', ''2'');'
        sprintf('file = %s; count = @() %s;', quoted(file), count)
        'count(); ballast = cell(1, 1000);'
        'try, for k = 1:1000, ballast{k} = zeros(2^19, 1); end, catch, end'
        'for k = k - 1:-1:1'
        '    ballast{k} = [];'
        '    try, fprintf(''read %d\n'', count()); break'
        '    catch failure, disp(failure.identifier); end'
        'end'};
    [status, output] = runCapped(lines, 120, 2000);
    assert(status == 0, 'The host ended with status %d:\n%s', status, output);
    assertMentions(output, ':outOfMemory', sprintf('read %d', expected));
end

function testAStarFile()
    row = ['12.5 ' repmat('a', 1, 400) sprintf('.mrc\n')];
    text = [sprintf('data_picks\nloop_\n_x\n_name\n'), repmat(row, 1, 1e5)];
    assertReadOnceItFits(1e5, 'numel(getfield(lumex.cryoem.readStar(file), ''picks'', ''x''))', ...
                         text);
end

function testAGisspaList()
    row = ['2 ' repmat('a', 1, 400) sprintf('.mrcs defocus=1 dfdiff=0 dfang=0\n')];
    assertReadOnceItFits(1e5, ...
                         'numel(getfield(lumex.cryoem.readGisspaList(file), ''rlnDefocusU''))', ...
                         repmat(row, 1, 1e5));
end

function testARegionFile()
    row = ['5 6 1 0 1' repmat(' 0.123456789', 1, 32) sprintf('\n')];
    assertReadOnceItFits(1e5, 'size(lumex.csdd.readRegions(file), 2)', ...
                         [sprintf('32\n100000\n'), repmat(row, 1, 1e5)]);
end
