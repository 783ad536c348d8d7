function tests = testReconstruct()
%TESTRECONSTRUCT Each iterative method against its own version on an explicit matrix.
    tests = localfunctions;
end

function [x, info] = solve(p, device, varargin)
    [vol, info] = lumex.ct.reconstruct(p.proj, p.g, p.grid, 'Device', device, ...
        'Progress', false, varargin{:});
    assertEqual([vol.spacing, vol.origin], [p.grid.spacing, p.grid.origin]);
    assertEqual(size(vol.data, 1:3), p.grid.size);
    x = vol.data(:);
end

function assertIterates(p, device, iterates, varargin)
% The columns of iterates are the expected volumes after each iteration.
    residuals = sqrt(sum((p.b - p.A * iterates).^2, 1))' / norm(p.b);
    for row = {'double', 1e-9; 'single', 1e-3}'
        [precision, tolerance] = row{:};
        [x, info] = solve(p, device, 'Iterations', size(iterates, 2), 'Precision', precision, ...
            varargin{:});
        assertEqual(class(x), precision);
        assertClose(x, iterates(:, end), tolerance * max(abs(iterates(:, end))), precision);
        assertClose(info.residual, residuals, tolerance * residuals(1), precision);
    end
end

function iterates = krylovSolutions(p, start, count)
% CGLS's iterates minimise the residual over ever larger Krylov spaces.
    residual = p.b - p.A * start;
    basis = zeros(numel(start), 0);
    next = p.A' * residual;
    iterates = zeros(numel(start), count);
    for k = 1:count
        [basis, ~] = qr([basis, next], 0);
        iterates(:, k) = start + basis * ((p.A * basis) \ residual);
        next = p.A' * (p.A * basis(:, end));
    end
end

function iterates = sartSolutions(p, x, count, firstViews, relaxation, lowest)
    rays = reshape(1:numel(p.b), [], numel(p.g.angles));
    inverse = @(sums) (sums > 1e-4 * min(p.grid.spacing)) ./ max(full(sums), realmin);
    iterates = zeros(numel(x), count);
    for k = 1:count
        for first = firstViews
            subset = reshape(rays(:, first:numel(firstViews):end), [], 1);
            A = p.A(subset, :);
            change = inverse(sum(A, 1))' .* (A' * (inverse(sum(A, 2)) .* (p.b(subset) - A * x)));
            x = max(x + relaxation * change, lowest);
        end
        iterates(:, k) = x;
    end
end

function x = tvMinimiser(p, lambda, lowest)
% By ADMM with direct solves, which shares nothing with the toolbox's method.
    n = prod(p.grid.size);
    differences = cell(3, 1);
    for axis = 1:3
        factors = arrayfun(@speye, p.grid.size, 'UniformOutput', false);
        factors{axis} = [diff(factors{axis}, 1, 1); sparse(1, p.grid.size(axis))];
        differences{axis} = kron(factors{3}, kron(factors{2}, factors{1})) / p.grid.spacing(axis);
    end
    K = [vertcat(differences{:}); speye(n)];
    penalty = 8;
    inverse = inv(full(p.A' * p.A + penalty * (K' * K)));
    [z, dual] = deal(zeros(4 * n, 1));
    backprojected = p.A' * p.b;
    for k = 1:1500
        x = inverse * (backprojected + penalty * (K' * (z - dual))); %#ok<MINV>
        wanted = reshape(K * x + dual, n, 4);
        slope = max(sqrt(sum(wanted(:, 1:3).^2, 2)), realmin);
        shrink = max(1 - lambda * prod(p.grid.spacing) / penalty ./ slope, 0);
        z = reshape([shrink .* wanted(:, 1:3), max(wanted(:, 4), lowest)], [], 1);
        dual = wanted(:) - z;
    end
end

function testCglsFindsTheKrylovMinima(device)
    p = smallProblem();
    assertIterates(p, device, krylovSolutions(p, zeros(315, 1), 6));
    start = randn(p.grid.size);
    assertIterates(p, device, krylovSolutions(p, start(:), 6), 'Method', 'CGLS', 'Start', start);
end

function testCglsEndsAtTheLeastSquaresSolution(device)
    p = smallProblem([5 3 4]);
    [x, info] = solve(p, device, 'Iterations', 500);
    assertClose(x, full(p.A) \ p.b, 1e-6);
    assertEqual(info.stopReason, 'converged');
    assert(info.iterations < 100);
end

function testNonNegativeCglsEndsAtTheConstrainedSolution(device)
    p = smallProblem([6 4 5]);
    [x, info] = solve(p, device, 'Iterations', 300, 'NonNegative', true);
    expected = lsqnonneg(full(p.A), p.b);
    assert(nnz(expected == 0) > 10 && all(x >= 0));
    assertClose(x, expected, 1e-5);
    assertClose(info.residual(end), norm(p.b - p.A * x) / norm(p.b), 1e-12);
end

function testABoundThatHoldsNoVoxelChangesNothing(device)
    p = smallProblem();
    p.b = p.b + p.A * repmat(10, 315, 1);
    p.proj.data(:) = p.b;
    start = repmat(10, p.grid.size);
    assertIterates(p, device, krylovSolutions(p, start(:), 6), 'Start', start, 'NonNegative', true);
end

function testCglsResidualNeverRises(device)
    for trial = 1:8
        p = smallProblem(randi([2 9], 1, 3));
        p.proj.data = single(p.proj.data * 10^randi([-6 6]));
        [x, info] = solve(p, device, 'Iterations', 80, 'NonNegative', mod(trial, 2));
        assert(all(diff([1; info.residual]) <= 0), 'trial %d', trial);
        b = double(p.proj.data(:));
        assertClose(info.residual(end), norm(b - p.A * double(x)) / norm(b), 1e-5);
    end
end

function testSirt(device)
    p = smallProblem();
    assertIterates(p, device, sartSolutions(p, zeros(315, 1), 10, 1, 1, -Inf), 'Method', 'sirt');
    start = randn(p.grid.size);
    assertIterates(p, device, sartSolutions(p, max(start(:), 0), 5, 1, 1.6, 0), ...
        'Method', 'sirt', 'Start', start, 'NonNegative', true, 'Relaxation', 1.6);
end

function testOsSart(device)
    p = smallProblem();
    for order = {1, [1 3 2], [1 4 2 5 3], [1 7 3 9 5 2 8 4 10 6], [1 8 4 10 6 2 9 5 11 7 3]}
        assertIterates(p, device, sartSolutions(p, zeros(315, 1), 3, order{1}, 0.7, -Inf), ...
            'Method', 'ossart', 'Subsets', numel(order{1}), 'Relaxation', 0.7);
    end
    start = rand(p.grid.size);
    assertIterates(p, device, sartSolutions(p, start(:), 3, [1 3 2], 1, 0), ...
        'Method', 'ossart', 'Subsets', 3, 'Start', start, 'NonNegative', true);
end

function testTvEndsAtTheMinimum(device)
    for row = {[7 4 5], -Inf, 0.3; [7 4 5], 0, 0.1; [9 1 7], 0, 0.2; [1 4 5], -Inf, 0.2}'
        [size3, lowest, lambda] = row{:};
        p = smallProblem(size3);
        expected = tvMinimiser(p, lambda, lowest);
        options = {'Method', 'tv', 'Lambda', lambda, 'NonNegative', lowest == 0, 'Iterations', 200};
        [x, info] = solve(p, device, options{:});
        assertClose(x, expected, 1e-4, mat2str(size3));
        assertClose(info.residual(end), norm(p.b - p.A * x) / norm(p.b), 1e-12);
        assert(norm(expected - full(p.A) \ p.b, Inf) > 0.05, 'the weight does nothing');
        x = solve(p, device, options{:}, 'Precision', 'single', 'Start', randn(size3));
        assertClose(x, expected, 1e-3, mat2str(size3));
    end
end

function testTvBeatsCglsOnASparseNoisyScan(device)
    head = lumex.ct.ellipsoids('modified', 50);
    head(:, 1) = 0.02 * head(:, 1);
    for row = {[96 1 96], 1, [150 1], 1.2; [40 36 40], 2.6, [56 52], 3.2}'
        p.g = lumex.ct.geometry(400, 600, (0:24) * 360 / 25);
        p.grid = lumex.ct.phantom(head, lumex.ct.grid(row{1:2}), 'Oversample', 3);
        p.proj = lumex.ct.projectPhantom(head, p.g, lumex.ct.grid(row{3:4}));
        p.proj.data = p.proj.data + 0.015 * randn(size(p.proj.data));
        distance = @(varargin) norm(p.grid.data(:) - solveQuietly(p, device, varargin{:}));
        best = min(arrayfun(@(count) distance('Iterations', count), [4 7 12 20]));
        ratio = distance('Method', 'tv') / best;
        assert(ratio < 0.8, 'TV has %g of the error of the best CGLS', ratio);
    end
end

function x = solveQuietly(p, device, varargin)
    vol = lumex.ct.reconstruct(p.proj, p.g, p.grid, 'Device', device, 'Progress', false, ...
        varargin{:});
    x = vol.data(:);
end

function testTheDefaultWeightFollowsTheDataAndTheUnits(device)
    p = smallProblem();
    [x, info] = solve(p, device, 'Method', 'tv');
    assertEqual(solve(p, device, 'Method', 'tv', 'Lambda', info.lambda), x);

    brighter = p;
    brighter.proj.data = 1e4 * p.proj.data;
    [scaled, other] = solve(brighter, device, 'Method', 'tv');
    assertClose([scaled; other.lambda] / 1e4, [x; info.lambda], 1e-9);

    larger = p;
    larger.g = lumex.ct.geometry(700, 1200, p.g.angles, 'ProjectionOffset', [15 -7], ...
        'OutOfPlane', 4, 'InPlane', -3);
    larger.grid = lumex.ct.grid(p.grid.size, 10 * p.grid.spacing);
    larger.proj = setfield(lumex.ct.grid([17 11], 10 * p.proj.spacing), 'data', p.proj.data);
    [scaled, other] = solve(larger, device, 'Method', 'tv');
    assertClose(10 * [scaled; other.lambda], [x; info.lambda], 1e-9);

    noisier = p;
    noisier.proj.data = p.proj.data + 10 * randn(size(p.proj.data));
    [~, other] = solve(noisier, device, 'Method', 'tv', 'Iterations', 0);
    assert(other.lambda > 3 * info.lambda);
end
