function tests = testPhotographs()
%TESTPHOTOGRAPHS Scores and regions of the Oxford photographs, against a prototype's.
    tests = localfunctions;
end

function checkRegions(device, name, count, strongest)
    I = readPhotograph(['csdd/' name '.png']);
    options = {'Device', device, 'Progress', false};
    frames = lumex.csdd.detect(I, options{:});
    assertClose(frames(:, 1), strongest', 0.006, 'strongest region');
    if size(frames, 2) ~= count
        % A few peaks top a neighbour by less than single resolves. The slower double decides.
        assertClose(size(frames, 2), count, 2, 'number of regions in single');
        frames = lumex.csdd.detect(I, 'Precision', 'double', options{:});
    end
    assertEqual(size(frames, 2), count, 'number of regions');
end

function testBoatScores(device)
    I = readPhotograph('csdd/boat/img1.png');
    % For sigma 2 and 8: the mean, the maximum, and the values at (340, 425) and (1, 1).
    expected = [18.885030 169.256332 28.773213 2.512118
                21.945833 149.315645 69.027953 10.143114];
    maxima = [338 317; 302 439];
    for precision = {'single', 'double'}
        S = double(lumex.csdd.score(I, [2 8], 'Precision', precision{1}, 'Device', device));
        for j = 1:2
            plane = S(:, :, j);
            [top, index] = max(plane(:));
            assertClose([mean(plane(:)), top, plane(340, 425), plane(1, 1)], expected(j, :), ...
                5e-7 + scoreTolerance(precision{1}), precision{1});
            assertEqual(index, sub2ind(size(plane), maxima(j, 1), maxima(j, 2)));
        end
    end
end

function testBoat1(device)
    checkRegions(device, 'boat/img1', 2039, [317.16 338.27 2.28]);
end

function testBoat3(device)
    checkRegions(device, 'boat/img3', 1778, [473.01 174.51 3.78]);
end

function testGraf1(device)
    checkRegions(device, 'graf/img1', 1512, [468.04 264.53 3.34]);
end

function testGraf3(device)
    checkRegions(device, 'graf/img3', 1681, [110.43 220.52 5.15]);
end

function testLeuven1(device)
    checkRegions(device, 'leuven/img1', 1415, [814.84 103.87 4.88]);
end

function testLeuven4(device)
% The prototype counts 1411, which is the count with both sides of a tie kept. At sigma 6.35,
% columns 650 and 651 of row 206 differ by 2.4e-6, which single can round to nothing.
    checkRegions(device, 'leuven/img4', 1410, [40.71 111.56 12.88]);
end
