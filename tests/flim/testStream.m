function tests = testStream()
%TESTSTREAM lumex.flim.Stream: each frame equals the count of that frame, however it was cut.
    tests = localfunctions;
end

function stream = newStream(shape, varargin)
    stream = lumex.flim.Stream(shape, 'Thresholds', [500 2000], 'BinWidth', 0.2, 'Fold', 5, ...
        varargin{:});
end

function pushInChunks(stream, samples, ends)
    edges = [0, ends, numel(samples)];
    for k = 2:numel(edges)
        stream.push(samples(edges(k - 1) + 1:edges(k)));
    end
end

function assertFrames(stream, samples, varargin)
% The further arguments are referenceCount's, where they are not those of newStream.
    if isempty(varargin)
        varargin = {[500 2000], 5};
    end
    for frame = 1:size(samples, 4)
        d = stream.frame();
        assertEqual(d.counts, referenceCount(samples(:, :, :, frame), varargin{:}), ...
            sprintf('frame %d of %s', frame, mat2str(size(samples))));
    end
end

function assertState(stream, framesReady, samplesPending)
    assertEqual([stream.framesReady, stream.samplesPending], [framesReady, samplesPending]);
end

function testAFrameIsTheDataSetOfCount(device)
    samples = randomSamples([250 5 3], 0.2);
    options = {'Thresholds', [2000 500], 'BinWidth', 0.2, 'Frequency', 80, 'Device', device};
    stream = lumex.flim.Stream([250 5 3], options{:});
    stream.push(samples);
    assertEqual(stream.frame(), lumex.flim.count(samples, options{:}));
end

function testEverySingleCutOfTwoFrames(device)
    samples = randomSamples([5 3 2 2], 0.8);
    stream = newStream([5 3 2], 'Device', device);
    for cut = 0:numel(samples)
        pushInChunks(stream, samples, cut);
        assertFrames(stream, samples);
    end
end

function testOneSampleAtATime(device)
    samples = randomSamples([10 3 2 2], 0.8);
    stream = newStream([10 3 2], 'Device', device);
    pushInChunks(stream, samples, 1:numel(samples) - 1);
    assertFrames(stream, samples);
end

function testRandomCuts(device)
    for trial = 1:25
        fold = ceil(200^rand());
        shape = [fold * ceil(100^rand()), randi(5), randi(4)];
        samples = randomSamples([shape, randi(3)], rand());
        rule = {500 * randperm(8, randi(8)), fold, 'positive'};
        if rand() < 0.5
            samples = uint16(34000 - double(samples));
            rule = {34000 - rule{1}, fold, 'negative'};
        end
        stream = newStream(shape, 'Thresholds', rule{1}, 'Fold', fold, 'Polarity', rule{3}, ...
            'Device', device);
        % Chunks of one sample, and of none, lie among long ones.
        cuts = randi(numel(samples), 1, randi(6));
        pushInChunks(stream, samples, sort([cuts, cuts(1), cuts(end) - 1]));
        assertFrames(stream, samples, rule{:});
        assertState(stream, 0, 0);
    end
end

function testLongChunksThatEndWithinPixels(device)
    samples = randomSamples([25000 7 3 2], 0.3);
    stream = newStream([25000 7 3], 'Fold', 125, 'Device', device);
    pushInChunks(stream, samples, [262144, 262145, 600001]);
    assertFrames(stream, samples, [500 2000], 125);
end

function testOnePixelThatIsNotWholeFolds(device)
    samples = randomSamples([23 1 1 3], 0.5);
    stream = newStream([23 1 1], 'Device', device);
    pushInChunks(stream, samples, [7 30 31]);
    assertFrames(stream, samples);
end

function testFramesWaitInOrder(device)
    samples = randomSamples([10 3 2 5], 0.5);
    stream = newStream([10 3 2], 'Device', device);
    assertState(stream, 0, 0);
    stream.push(reshape(samples(1:200), 4, 10, 5));
    assertState(stream, 3, 20);
    assertFrames(stream, samples(:, :, :, 1));
    assertState(stream, 2, 20);
    stream.push(samples(201:end));
    assertState(stream, 4, 0);
    assertFrames(stream, samples(:, :, :, 2:5));
end

function testAnIncompleteFrameLosesNothing(device)
    samples = randomSamples([10 3 2], 0.5);
    stream = newStream([10 3 2], 'Frequency', 1000, 'Device', device);
    assertError(@() stream.frame(), 'lumex:flim:frame:incompleteFrame', '60');
    stream.push(samples(1:43));
    assertError(@() stream.frame(), 'lumex:flim:frame:incompleteFrame', '17');
    assertError(@() stream.images(), 'lumex:flim:images:incompleteFrame', '17');
    stream.push(samples(44:end));
    assertFrames(stream, samples);
end

function testARefusedCallLosesNothing(device)
    samples = randomSamples([10 3 2], 0.5);
    stream = newStream([10 3 2], 'Device', device);
    stream.push(samples(1:43));
    for chunk = {uint16(1:4), 1:4, 'text', {int16(1)}}
        assertError(@() stream.push(chunk{1}), 'lumex:flim:push:badClass', 'chunk');
    end
    assertState(stream, 0, 43);
    stream.push(samples(44:end));
    assertError(@() stream.images(), 'lumex:flim:images:noFrequency');
    assertFrames(stream, samples);

    stream = newStream([10 3 2], 'Frequency', 1000, 'Device', device);
    stream.push(samples);
    assertError(@() stream.images('Bin', 2), 'lumex:flim:images:badValue', 'Bin');
    assertError(@() stream.images('Align', [1 2 3]), 'lumex:flim:images:badSize', 'Align');
    assertFrames(stream, samples);
end

function testAtMost1024FramesWait(device)
    samples = randomSamples([5 1 1 1025], 0.5);
    stream = newStream([5 1 1], 'Device', device);
    stream.push(samples(:, :, :, 1:1023));
    assertError(@() stream.push(samples(:, :, :, 1024:1025)), ...
        'lumex:flim:push:tooManyFrames', '1024');
    assertState(stream, 1023, 0);
    assertFrames(stream, samples(:, :, :, 1));
    stream.push(samples(:, :, :, 1024:1025));
    assertState(stream, 1024, 0);
    assertFrames(stream, samples(:, :, :, 2:4));
end

function testResetForgetsFramesAndTheLastSamples(device)
    stream = newStream([10 3 2], 'Device', device);
    stream.push(repmat(int16([0 9000]), 1, 41));
    stream.reset();
    assertState(stream, 0, 0);
    samples = randomSamples([10 3 2], 0.5);
    samples(1:2) = [600 0];
    stream.push(samples);
    assertFrames(stream, samples);
end

function testImagesEqualThoseOfTheWholeFrame(device)
    samples = randomSamples([1250 7 5 3], 0.05);
    counting = {'Thresholds', [500 2000], 'BinWidth', 0.2, 'Frequency', 80, 'Device', device};
    stream = lumex.flim.Stream([1250 7 5], counting{:});
    pushInChunks(stream, samples, sort(randi(numel(samples), 1, 9)));
    choices = {{}, {'Align', 'peak', 'Encoding', 'uint16'}, ...
               {'Align', 1:5, 'Bin', 5, 'MinPhotons', 1500, 'Precision', 'double'}};
    for frame = 1:3
        assertEqual(stream.images(choices{frame}{:}), ...
            lumex.flim.images(samples(:, :, :, frame), counting{:}, choices{frame}{:}));
    end
    assertState(stream, 0, 0);
end

function testStreamsOutliveOtherWorkAndARelease(device)
    first = randomSamples([10 3 2 2], 0.5);
    second = randomSamples([15 2 3], 0.5);
    one = newStream([10 3 2], 'Device', device);
    other = newStream([15 2 3], 'Device', device);
    one.push(first(1:77));
    other.push(second(1:31));
    assertCounts(device, second, 500, 3);
    lumex.csdd.gaussian(rand(9), 2, 'Device', device);
    lumex.release();
    other.push(second(32:end));
    one.push(first(78:end));
    assertFrames(one, first);
    assertFrames(other, second);
end

function testADeletedStreamIsStale(device)
    stream = newStream([10 3 2], 'Device', device);
    stream.push(zeros(70, 1, 'int16'));
    delete(stream);
    delete(stream);
    successor = newStream([10 3 2], 'Device', device);
    uses = {'push', @() stream.push(int16(1)); 'frame', @() stream.frame()
            'images', @() stream.images(); 'reset', @() stream.reset()
            'framesReady', @() stream.framesReady; 'samplesPending', @() stream.samplesPending};
    for k = 1:size(uses, 1)
        assertError(uses{k, 2}, ['lumex:flim:' uses{k, 1} ':staleHandle']);
    end
    assertState(successor, 0, 0);
end

function testAHandleThatOutlivedItsStreamIsStale(device)
    stream = newStream([10 3 2], 'Device', device);
    other = newStream([10 3 2], 'Device', device);
    own = other.id;
    other.id = stream.id;
    delete(stream);
    assertError(@() other.push(int16(1)), 'lumex:flim:push:staleHandle');
    other.id = own;
    assertState(other, 0, 0);
end

function testCopiesShareOneStream(device)
    stream = newStream([10 3 2], 'Device', device);
    alias = stream;
    alias.push(zeros(7, 1, 'int16'));
    clear alias
    assertState(stream, 0, 7);
end

function testBadConstruction()
    id = 'lumex:flim:Stream:';
    assertError(@() newStream([10 3]), [id 'badSize']);
    assertError(@() newStream([12 3 2]), [id 'badSize'], 'Fold');
    for shape = {[0 3 2], [10 0 2], [10 -1 2], [10 2.5 2], [10 NaN 2]}
        assertError(@() newStream(shape{1}), [id 'badValue']);
    end
    assertError(@() lumex.flim.Stream([10 3 2], 'BinWidth', 0.2, 'Fold', 5), ...
        [id 'missingArgument'], 'Thresholds');
    for name = {'Size', 'Class', 'Frames'}
        assertError(@() newStream([10 3 2], name{1}, 1), [id 'unknownOption'], name{1});
    end
end

function testItSaysWhereItCounts(device)
    stream = newStream([10 2 2], 'Device', device);
    places = {'gpu', 'cpu'};
    assertEqual(stream.device, places{1 + strcmp(device, 'cpu')});
end
