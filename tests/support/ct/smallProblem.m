function p = smallProblem(size3)
%SMALLPROBLEM A tilted, noisy scan that is small enough to solve with an explicit matrix.
%   p = smallProblem() has proj, g, grid, the matrix A, the data b and the volume truth. Some rays
%   miss the grid. smallProblem(size3) sets the grid's size.

    if nargin < 1
        size3 = [9 5 7];
    end
    p.g = lumex.ct.geometry(70, 120, 7 + 33 * (0:10), 'ProjectionOffset', [1.5 -0.7], ...
        'OutOfPlane', 4, 'InPlane', -3);
    p.grid = lumex.ct.grid(size3, [1.3 2.1 1.7]);
    p.proj = lumex.ct.grid([17 11], [1.7 1.9]);
    p.A = josephMatrix(p.g, p.proj, p.grid);
    p.truth = rand(size3) .* (rand(size3) > 0.5);
    p.b = p.A * p.truth(:) + 0.3 * randn(size(p.A, 1), 1);
    p.proj.data = reshape(p.b, 17, 11, []);
end
