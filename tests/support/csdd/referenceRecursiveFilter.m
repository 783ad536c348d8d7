function Y = referenceRecursiveFilter(X, rowCoeffs, colCoeffs)
%REFERENCERECURSIVEFILTER The 16-coefficient filter along rows and columns, built on filter.

    Y = double(X);
    if ~isempty(rowCoeffs)
        Y = alongDimension(Y, 2, @(lines) bothWays(lines, rowCoeffs(:)));
    end
    if ~isempty(colCoeffs)
        Y = alongDimension(Y, 1, @(lines) bothWays(lines, colCoeffs(:)));
    end
end

function Y = bothWays(X, c)
    Y = sweep(X, c(1:4), c(5:8)) + flipud(sweep(flipud(X), c(9:12), [0; c(13:16)]));
end

function Y = sweep(X, feedback, taps)
% The first sample has been arriving for ever: its share of the output is the steady state.
    a = [1; feedback];
    Y = filter(taps, a, X - X(1, :), [], 1) + X(1, :) * (sum(taps) / sum(a));
end
