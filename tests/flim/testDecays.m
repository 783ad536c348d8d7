function tests = testDecays()
%TESTDECAYS lumex.flim.decays, and what every function asks of a data set.
    tests = localfunctions;
end

function calls = consumers()
% Rows of a name and a function of a data set.
    calls = {
        'align', @(d) lumex.flim.align(d)
        'bin', @(d) lumex.flim.bin(d, 3)
        'phasor', @(d) lumex.flim.phasor(d)
        'arrivalTime', @(d) lumex.flim.arrivalTime(d)
        'fit', @(d) lumex.flim.fit(d)
    };
end

function assertAllRefuse(d, reason, varargin)
    calls = consumers();
    for k = 1:size(calls, 1)
        assertError(@() calls{k, 2}(d), ['lumex:flim:' calls{k, 1} ':' reason], varargin{:});
    end
end

function testKeepsCountsOfEveryClassAndShape()
    for name = [integerClasses(), {'single', 'double', 'logical'}]
        for shape = {[2 3 5], [1 7], [7 1], [0 3 5]}
            counts = cast(randi([0 9], shape{1}), name{1});
            d = lumex.flim.decays(counts, 0.05, 78.02);
            assertEqual(d.counts, counts, name{1});
            assertEqual([d.binWidth, d.frequency], [0.05 78.02]);
        end
    end
end

function testTheTimeBaseIsDoubleAndTheFrequencyOptional()
    d = lumex.flim.decays(1:4, single(0.25), uint8(80));
    assertEqual(d.binWidth, 0.25);
    assertEqual(d.frequency, 80);
    assertEqual(lumex.flim.decays(1:4, 0.25), dataSet(1:4, 0.25, NaN));
    assertEqual(lumex.flim.decays(1:4, 0.25, NaN), dataSet(1:4, 0.25, NaN));
end

function testBadArguments()
    id = 'lumex:flim:decays:';
    assertError(@() lumex.flim.decays(1:4), [id 'missingArgument'], 'binWidth');
    assertError(@() lumex.flim.decays(1:4, 1, 80, 1), [id 'tooManyArguments']);
    for counts = {'text', {1}, [1i 2], sparse([1 2])}
        assertError(@() lumex.flim.decays(counts{1}, 0.1), [id 'badClass'], 'counts');
    end
    for shape = {[3 4], [2 2 2 2], [1 65537], [2 2 0]}
        assertError(@() lumex.flim.decays(ones(shape{1}), 0.1), [id 'badSize'], 'counts');
    end
    assertError(@() lumex.flim.decays(1:4, [1 2]), [id 'badSize'], 'binWidth');
    for value = [0, -1, Inf, NaN]
        assertError(@() lumex.flim.decays(1:4, value), [id 'badValue'], 'binWidth');
    end
    for value = [0, -80, Inf]
        assertError(@() lumex.flim.decays(1:4, 0.1, value), [id 'badValue'], 'frequency');
    end
end

function testSecondsAndHertzAreRefused()
    assertError(@() lumex.flim.decays(1:4, 5e-11), 'lumex:flim:decays:badValue', 'ns');
    assertError(@() lumex.flim.decays(1:4, 0.05, 80e6), 'lumex:flim:decays:badValue', 'MHz');
end

function testEveryFunctionChecksItsDataSet()
    good = dataSet(ones(2, 3, 16));
    assertAllRefuse(good.counts, 'badClass', 'data set');
    assertAllRefuse([good, good], 'badClass');
    for field = {'counts', 'binWidth', 'frequency'}
        assertAllRefuse(rmfield(good, field{1}), 'missingField', field{1});
    end
    assertAllRefuse(dataSet(ones(3, 16), 0.1), 'badSize', 'counts');
    assertAllRefuse(dataSet(ones(1, 65537), 0.1), 'badSize', '65536');
    assertAllRefuse(dataSet(good.counts, 0), 'badValue', 'binWidth');
    assertAllRefuse(dataSet(good.counts, 0.1, -80), 'badValue', 'frequency');
end

function testAnIrfMustBeFinite()
    d = dataSet(ones(2, 3, 16));
    for name = {'phasor', 'arrivalTime', 'fit'}
        for value = [NaN, Inf]
            assertError(@() feval(['lumex.flim.' name{1}], d, 'IRF', [1 value 3]), ...
                ['lumex:flim:' name{1} ':badValue'], 'IRF');
        end
    end
end

function testOtherFieldsAreIgnoredAndKept()
    plain = dataSet(poissonImage(decayOf(skewedIrf(32), 2, 500, 0), 2, 3));
    d = plain;
    d.notes = {'day 3', @sin, struct('well', {1, 2}), sparse(2), 1i};
    calls = consumers();
    for k = 1:size(calls, 1)
        result = calls{k, 2}(d);
        if isfield(result, 'counts')
            assertEqual(result.notes, d.notes, calls{k, 1});
            result = rmfield(result, 'notes');
        end
        assertEqual(result, calls{k, 2}(plain), calls{k, 1});
    end
end
