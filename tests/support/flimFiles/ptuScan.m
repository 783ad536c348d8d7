function events = ptuScan(photons, frameLines, duration, retrace)
%PTUSCAN The events of a raster scan, for ptuRecords.
%   Each row of PHOTONS is [line time channel delay]: the line counts from 1 through all frames,
%   and the time from that line's start. FRAMELINES lists the lines in each frame. A line lasts
%   DURATION sync periods, and the next starts RETRACE later. Markers 1, 2 and 3 are a line's
%   start, its stop and a frame's end; those that coincide share a record.

    starts = 700 + (0:sum(frameLines) - 1)' * (duration + retrace);
    stops = starts + duration;
    frameEnds = stops(cumsum(frameLines)) + floor(retrace / 2);
    [moments, ~, which] = unique([starts; stops; frameEnds]);
    bits = accumarray(which, repelem([1 2 4], [numel(starts), numel(stops), numel(frameEnds)])');
    events = [moments, zeros(size(moments)), bits
              starts(photons(:, 1)) + photons(:, 2), photons(:, 3:4)];
    [~, order] = sort(events(:, 1));
    events = events(order, :);
end
