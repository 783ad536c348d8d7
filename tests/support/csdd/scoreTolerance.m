function tolerance = scoreTolerance(precision)
%SCORETOLERANCE The error, in grey levels, that the help of score allows.

    levels = struct('single', 2e-3, 'double', 1e-9);
    tolerance = levels.(precision);
end
