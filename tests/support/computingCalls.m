function calls = computingCalls()
%COMPUTINGCALLS One small valid call of each function that takes 'Device'.
%   The tests of the shared conventions loop over this row; a new function joins it.
%   Fields: name, prefix (of its error identifiers), fn, inputs, and tolerance (within which
%   the devices agree). The first input is the data, and any real matrix in 0..1 will do.

    X = patternImage(23, 37) / 255;
    gau = referenceCoefficients(2, 0);
    gau2 = referenceCoefficients(2, 2);
    rows = {
        'recursiveFilter', @lumex.csdd.recursiveFilter, {X, gau, gau2}, 1e-9
        'gaussian', @lumex.csdd.gaussian, {X, 2}, 1e-12
        'laplacian', @lumex.csdd.laplacian, {X, 2}, 1e-12
        'dericheCSDEMD', @dericheCSDEMD, {255 * X, gau, gau2}, 1e-9
        'score', @lumex.csdd.score, {X, 2}, 1e-9
        'detect', @lumex.csdd.detect, {X, 'Sigmas', [1 2 4]}, 1e-8
    };
    prefixes = strcat('lumex:csdd:', rows(:, 1), ':');
    calls = cell2struct([rows, prefixes], {'name', 'fn', 'inputs', 'tolerance', 'prefix'}, 2)';
end
