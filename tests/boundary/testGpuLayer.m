function tests = testGpuLayer()
% Transfers, the memory cap and faults, below any domain.
    tests = localfunctions();
end

function testEveryClassTravelsBothWays()
    for gpu = requireGpus()
        for name = integerClasses()
            X = [intmin(name{1}), cast([0 1 77], name{1}), intmax(name{1})];
            assertEqual(probe('roundTrip', 'gpu', gpu, 'X', X), X, name{1});
        end
        for X = {[true false true], single([pi NaN -Inf]), zeros(0, 3)}
            assertEqual(probe('roundTrip', 'gpu', gpu, 'X', X{1}), X{1});
        end
    end
end

function testTransfersOfAnyNumberOfPieces()
    for gpu = requireGpus()
        for threads = {'1', '3', ''}
            setenv('LUMEX_THREADS', threads{1});
            for count = [2^15 + (-1:1), 2^18 + 1, 5000011]
                X = rand(count, 1);
                assertEqual(probe('roundTrip', 'gpu', gpu, 'X', X), X, sprintf('%d', count));
            end
        end
    end
end

function testCopiesOverlapKernelsSafely()
    for gpu = requireGpus()
        X = randi(1e9, 1500007, 7, 'uint32');
        assertEqual(probe('pipeline', 'gpu', gpu, 'X', X), X + 1);
    end
end

function testTheCapIsKeptAndMemoryIsReturned()
    for gpu = requireGpus()
        X = rand(2^18, 1);
        setenv('LUMEX_GPU_MEMORY', '1');
        assertError(@() probe('roundTrip', 'gpu', gpu, 'X', X), ...
            'lumex:probe:roundTrip:gpuMemory', '2 MiB', 'LUMEX_GPU_MEMORY');
        setenv('LUMEX_GPU_MEMORY', '2');
        for shorter = 0:3
            part = X(1:end - shorter);
            assertEqual(probe('roundTrip', 'gpu', gpu, 'X', part), part);
        end
        probe('release');
    end
end

function testTheCpuOutlivesAGpuFault()
    requireGpus();
    % A fault ends a process's use of the GPU, so it gets a process of its own.
    printed = runInNewHost( ...
        sprintf('addpath(''%s'', ''%s'');', toolboxFolder(), fileparts(which('probe'))), ...
        'I = uint8(magic(200) / 160);', ...
        'before = lumex.csdd.score(I, [2 4], ''Device'', ''gpu'');', ...
        'try, probe(''fault'', ''gpu'', 1); catch e, disp(e.identifier); end', ...
        'try, lumex.csdd.score(I, 2, ''Device'', ''gpu''); catch e, disp(e.identifier); end', ...
        'after = lumex.csdd.score(I, [2 4], ''Device'', ''auto'');', ...
        'last = lumex.lastRun();', ...
        'fprintf(''%s agrees: %d\n'', last.device, max(abs(after(:) - before(:))) < 2e-3);', ...
        'lumex.devices(); lumex.release();');
    assertMentions(printed, 'lumex:probe:fault:gpuFault', 'lumex:csdd:score:', ...
        'using the CPU', 'cpu agrees: 1');
end
