function assertRegions(frames, scores, expectedFrames, expectedScores, precision)
%ASSERTREGIONS Fail unless two lists hold the same regions, the first of them strongest first.
%   Regions are paired by position, since rounding may swap two of nearly equal score.

    assertEqual(size(frames), size(expectedFrames), 'size of frames');
    assert(all(diff(scores) <= 0), 'The regions are not sorted strongest first.');
    distance = sum((permute(double(frames), [2 3 1]) - ...
                    permute(double(expectedFrames), [3 2 1])).^2, 3);
    [~, nearest] = min(distance, [], 1);
    assertEqual(numel(unique(nearest)), size(frames, 2), 'regions paired one to one');
    % Refinement divides the score's error by its curvature, which is small at a flat peak.
    assertClose(frames(:, nearest), expectedFrames, 10 * scoreTolerance(precision), 'frames');
    assertClose(scores(:, nearest), expectedScores, scoreTolerance(precision), 'scores');
end
