function [frames, scores] = referenceDetect(S, sigmas, threshold, edgeRatio)
%REFERENCEDETECT Regions of a score stack: 5 x 5 x 3 maxima, ridges dropped, then refined.
%   The threshold defaults to 5 and the edge ratio to 10. One sigma gives spatial maxima.

    if nargin < 3
        threshold = 5;
    end
    if nargin < 4
        edgeRatio = 10;
    end
    S = double(S);
    [height, width, ~] = size(S);
    page = height * width;
    reach = double(numel(sigmas) > 1);

    inside = false(size(S));
    inside(3:end - 2, 3:end - 2, 1 + reach:end - reach) = true;
    peak = find(inside & S > threshold);
    [dy, dx, ds] = ndgrid(-2:2, -2:2, -reach:reach);
    for step = (dy(:) + height * dx(:) + page * ds(:))'
        % Of equal neighbours, the one with the lowest index wins.
        peak = peak(S(peak) > S(peak + step) | (step >= 0 & S(peak) == S(peak + step)));
    end

    if isfinite(edgeRatio)
        yy = S(peak - 1) - 2 * S(peak) + S(peak + 1);
        xx = S(peak - height) - 2 * S(peak) + S(peak + height);
        xy = (S(peak + height + 1) - S(peak + height - 1) - ...
              S(peak - height + 1) + S(peak - height - 1)) / 4;
        determinant = xx .* yy - xy.^2;
        peak = peak(determinant > 0 & ...
                    (xx + yy).^2 ./ determinant < (edgeRatio + 1)^2 / edgeRatio);
    end

    [scores, order] = sort(reshape(S(peak), 1, []), 'descend');
    frames = zeros(3, numel(peak));
    for k = 1:numel(peak)
        index = peak(order(k));
        [y, x, j] = ind2sub(size(S), index);
        frames(:, k) = [vertex(x + (-1:1), S(index + height * (-1:1)))
                        vertex(y + (-1:1), S(index + (-1:1)))
                        sigmas(j)];
        if reach
            frames(3, k) = exp(vertex(log(sigmas(j + (-1:1))), S(index + page * (-1:1))));
        end
    end
end

function top = vertex(t, values)
% Where the parabola through three points has its extremum.
    slopes = diff(values(:)) ./ diff(t(:));
    top = (t(1) + t(2)) / 2 + (t(3) - t(1)) / 2 * slopes(1) / (slopes(1) - slopes(2));
end
