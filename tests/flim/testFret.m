function tests = testFret()
%TESTFRET Transfer efficiencies.
    tests = localfunctions;
end

function testKnownValuesUnclamped(device)
    assertClose(lumex.flim.fret([2.5 2; 0 NaN; 3 -0.5], 2.5, 'Device', device), ...
        [0 0.2; 1 NaN; -0.2 1.2], 1e-15);
end

function testClassesAndEmptyImages(device)
    assertEqual(lumex.flim.fret(uint8([1 3]), 4, 'Device', device), single([0.75 0.25]));
    assertEqual(lumex.flim.fret(single(1), 4, 'Precision', 'double', 'Device', device), 0.75);
    assertEqual(lumex.flim.fret(zeros(3, 0), 4, 'Device', device), zeros(3, 0));
end

function testSplitMemory(device)
    setenv('LUMEX_GPU_MEMORY', '1');
    E = rand(211, 157, 3);
    assertClose(lumex.flim.fret(2.7 * (1 - E), 2.7, 'Device', device), E, 1e-15);
end

function testBadInput()
    for donor = [0 -1 NaN Inf]
        assertError(@() lumex.flim.fret(1, donor), 'lumex:flim:fret:badValue', 'donorLifetime');
    end
    assertError(@() lumex.flim.fret(1, [2 3]), 'lumex:flim:fret:badSize', 'donorLifetime');
end
