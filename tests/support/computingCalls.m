function calls = computingCalls()
%COMPUTINGCALLS One small valid call of each function that takes 'Device'.
%   The tests of the shared conventions loop over this row; a new function joins it.
%   Fields:
%     name, publicName   as in 'score' and 'lumex.csdd.score'
%     prefix             of its error identifiers
%     fn, inputs         the call; the first input is the data
%     kind               of that data: 'matrix' (any real one in 0..1 will do, and the inputs of
%                        its size go with it), 'dataSet', 'samples' or 'size'
%     tolerance          within which the devices agree, as assertResultsAgree takes it

    calls = [described('csdd', csddCalls()), described('flim', flimCalls())];
end

function rows = csddCalls()
    X = patternImage(23, 37) / 255;
    gau = referenceCoefficients(2, 0);
    gau2 = referenceCoefficients(2, 2);
    rows = {
        'lumex.csdd.recursiveFilter', {X, gau, gau2}, 'matrix', 1e-9
        'lumex.csdd.gaussian', {X, 2}, 'matrix', 1e-12
        'lumex.csdd.laplacian', {X, 2}, 'matrix', 1e-12
        'dericheCSDEMD', {255 * X, gau, gau2}, 'matrix', 1e-9
        'lumex.csdd.score', {X, 2}, 'matrix', 1e-9
        'lumex.csdd.detect', {X, 'Sigmas', [1 2 4]}, 'matrix', 1e-8
    };
end

function rows = flimCalls()
    g = 0.2 + patternImage(5, 7) / 512;
    s = 0.1 + flipud(g) / 2;
    d = dataSet(round(500 * exp(-asCube(0:31) ./ (10 * g))) + 2);
    counting = {'Thresholds', [100 200], 'BinWidth', 0.3125, 'Frequency', 80};
    samples = waveform();
    rows = {
        'lumex.flim.count', [{samples}, counting], 'samples', 0
        'lumex.flim.images', [{samples}, counting], 'samples', 2e-6
        'lumex.flim.Stream', [{size(samples)}, counting], 'size', 0
        'lumex.flim.align', {d}, 'dataSet', 0
        'lumex.flim.bin', {d, 3}, 'dataSet', 0
        'lumex.flim.phasor', {d}, 'dataSet', 1e-12
        'lumex.flim.arrivalTime', {d}, 'dataSet', 1e-11
        'lumex.flim.fit', {d}, 'dataSet', []
        'lumex.flim.pileUp', {d, 1e6}, 'dataSet', 1e-9
        'lumex.flim.regionDecays', {d, 1 + (g > 0.4)}, 'dataSet', 0
        'lumex.flim.lifetime', {g, s, 80}, 'matrix', 1e-12
        'lumex.flim.fractions', {g, s, 80, [0.4 2.5]}, 'matrix', 1e-12
        'lumex.flim.cursors', {g, s, [0.4 0.3], 0.15}, 'matrix', 0
        'lumex.flim.medianFilter', {g, s}, 'matrix', 1e-12
        'lumex.flim.fret', {g, 2.5}, 'matrix', 1e-12
    };
end

function samples = waveform()
    samples = int16(reshape(patternImage(80, 6), 80, 3, 2));
end

function calls = described(domain, rows)
    calls = cell2struct(rows, {'publicName', 'inputs', 'kind', 'tolerance'}, 2)';
    for k = 1:numel(calls)
        calls(k).name = regexprep(calls(k).publicName, '.*\.', '');
        calls(k).prefix = ['lumex:' domain ':' calls(k).name ':'];
        calls(k).fn = str2func(calls(k).publicName);
        if strcmp(calls(k).name, 'Stream')
            % A stream is judged by the frame that it gives.
            calls(k).fn = @(varargin) streamedFrame(waveform(), varargin{:});
        end
    end
end
