function tests = testDevices()
%TESTDEVICES lumex.devices, lumex.lastRun and the choice of a device.
    tests = localfunctions;
end

function assertRanOn(device)
    run = lumex.lastRun();
    if ischar(device)
        assertEqual({run.device, run.gpu}, {'cpu', 0});
    else
        assertEqual({run.device, run.gpu}, {'gpu', device});
    end
end

function testTheListHasItsFields()
    list = lumex.devices();
    assertEqual(size(list), [numel(list), 1]);
    assertEqual(fieldnames(list), {'name'; 'computeCapability'; 'totalMemory'; 'freeMemory'});
    assertError(@() lumex.devices(1), 'lumex:core:devices:tooManyArguments');
end

function testEachGpuIsDescribed()
    list = lumex.devices();
    for gpu = reshape(list(requireGpus()), 1, [])
        assert(ischar(gpu.name) && ~isempty(gpu.name));
        assert(gpu.computeCapability >= 5 && gpu.computeCapability < 100);
        assert(gpu.totalMemory > 2^28 && gpu.freeMemory > 0 && gpu.freeMemory <= gpu.totalMemory);
    end
end

function testLastRunNamesTheCallAndItsDevice(device)
    for call = computingCalls()
        started = tic;
        call.fn(call.inputs{:}, 'Device', device);
        elapsed = toc(started);
        assertRanOn(device);
        run = lumex.lastRun();
        % A class's runs bear the names of its methods.
        assertEqual(regexprep(run.name, '(\.[A-Z]\w*)\.\w+$', '$1'), call.runName);
        assert(run.seconds > 0 && run.seconds <= elapsed);
    end
end

function testLastRunIgnoresQueriesAndFailures(device)
    lumex.csdd.gaussian(rand(9), 2, 'Device', device);
    expected = lumex.lastRun();
    lumex.devices();
    lumex.csdd.coefficients(2);
    lumex.flim.decays(1:4, 0.1);
    assertError(@() lumex.csdd.score(NaN, 2, 'Device', device), 'lumex:csdd:score:outOfRange');
    assertEqual(lumex.lastRun(), expected);
end

function testTheEnvironmentSetsTheDefault(device)
    for call = computingCalls()
        setenv('LUMEX_DEVICE', num2str(device));
        call.fn(call.inputs{:});
        assertRanOn(device);
        % There is no such GPU, so this call works only if the option wins.
        setenv('LUMEX_DEVICE', '999');
        call.fn(call.inputs{:}, 'Device', device);
        assertRanOn(device);
    end
end

function testAutoAgreesWithTheCpu()
    setenv('LUMEX_DEVICE', '');
    for call = computingCalls()
        expected = call.fn(call.inputs{:}, 'Device', 'cpu');
        for option = {{'Device', 'auto'}, {}}
            assertResultsAgree(call.fn(call.inputs{:}, option{1}{:}), expected, call.tolerance, ...
                call.name);
        end
    end
end

function testAutoKeepsTinyWorkOnTheCpu()
    lumex.csdd.gaussian(rand(4), 2, 'Device', 'auto');
    assertRanOn('cpu');
    lumex.flim.phasor(dataSet(rand(2, 3, 8)), 'Device', 'auto');
    assertRanOn('cpu');
    lumex.radio.dirty(randomObservation(5, 2, 0.01, 10), 8, 0.01, 'Device', 'auto');
    assertRanOn('cpu');
    scanAtSize(8, 'Device', 'auto');
    assertRanOn('cpu');
end

function scanAtSize(side, varargin)
    vol = struct('data', ones(side, side, side, 'single'), 'spacing', 1, 'origin', -side / 2);
    g = lumex.ct.geometry(4 * side, 6 * side, (1:side) * 360 / side);
    lumex.ct.project(vol, g, lumex.ct.grid([2 2] * side, 1), varargin{:});
end

function testAutoSendsHeavyWorkToTheGpu()
    requireGpus();
    setenv('LUMEX_THREADS', '2');
    lumex.csdd.score(rand(300, 400), [2 4], 'Device', 'auto');
    assertRanOn(1);
    lumex.radio.dirty(randomObservation(1e5, 5, 1e-4, 1000), 1024, 1e-4, 'Device', 'auto');
    assertRanOn(1);
    scanAtSize(192, 'Device', 'auto');
    assertRanOn(1);
end

function testGpuMeansTheFirstGpu()
    requireGpus();
    for call = computingCalls()
        assertEqual(call.fn(call.inputs{:}, 'Device', 'gpu'), ...
            call.fn(call.inputs{:}, 'Device', 1), call.name);
        call.fn(call.inputs{:}, 'Device', 'gpu');
        assertRanOn(1);
    end
end

function testAGpuThatIsNotThereIsAnError()
    absent = {numel(lumex.devices()) + 1};
    if isempty(lumex.devices())
        absent{2} = 'gpu';
    end
    for call = computingCalls()
        for device = absent
            setenv('LUMEX_DEVICE', '');
            assertError(@() call.fn(call.inputs{:}, 'Device', device{1}), [call.prefix 'noGpu']);
            setenv('LUMEX_DEVICE', num2str(device{1}));
            assertError(@() call.fn(call.inputs{:}), [call.prefix 'noGpu']);
        end
    end
end

function testBadDevices()
    for call = computingCalls()
        for device = {'tpu', 0, -1, 1.5, NaN}
            assertError(@() call.fn(call.inputs{:}, 'Device', device{1}), ...
                [call.prefix 'badValue'], 'Device', 'auto', 'cpu', 'gpu');
        end
    end
end

function testBadEnvironment(device)
    id = 'lumex:csdd:gaussian:badEnvironment';
    run = @() lumex.csdd.gaussian(rand(9), 2);
    variables = {'LUMEX_DEVICE', 'LUMEX_THREADS', 'LUMEX_GPU_MEMORY'};
    % The CPU has no use for the last one.
    for variable = variables(1:end - ischar(device))
        for value = {'plenty', '0', '-4'}
            setenv('LUMEX_DEVICE', num2str(device));
            setenv(variable{1}, value{1});
            assertError(run, id, variable{1}, value{1});
        end
        setenv(variable{1}, '');
    end
end
