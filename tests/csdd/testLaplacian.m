function tests = testLaplacian()
%TESTLAPLACIAN lumex.csdd.laplacian.
    tests = localfunctions;
end

function check(device, X, sigmas, padding, poles)
    expected = referenceLaplacian(X, sigmas, padding, poles);
    for precision = {'single', 'double'}
        context = sprintf('%s, sigma %s, %s, %d poles', ...
            precision{1}, mat2str(sigmas), padding, poles);
        Y = lumex.csdd.laplacian(cast(X, precision{1}), sigmas, 'Padding', padding, ...
            'Poles', poles, 'Device', device);
        assertEqual(class(Y), precision{1}, context);
        assertClose(Y, expected, ...
            filterTolerance(X, precision{1}, min(sigmas(sigmas > 0)), 2), context);
    end
end

function testMatchesSimpleItk(device)
    assertClose(lumex.csdd.laplacian(patternImage(5, 7), 1.5, 'Device', device), ...
        fixture('itkLaplacian'), 5e-5);
end

function testEveryPaddingAndPoleCount(device)
    X = single(randn(33, 47));
    for padding = {'replicate', 'symmetric', 'zero'}
        for poles = [4 6]
            for sigmas = [2 2; 0.5 0.5; 0.8 5; 30 60]'
                check(device, X, sigmas', padding{1}, poles);
            end
        end
    end
end

function testSumsOverTheFilteredDimensions(device)
    X = single(randn(11, 14, 9));
    check(device, X, [2 3], 'replicate', 4);
    check(device, X, [2 1.5 3], 'symmetric', 4);
    check(device, X, [2 0 3], 'zero', 6);
    check(device, X, [0 2], 'replicate', 4);
end

function testEverySize(device)
    for shape = [1 1; 1 9; 9 1; 2 3; 65 31; 299 5; 300 5; 301 5; 3 8200; 8200 3]'
        check(device, single(randn(shape')), [2 2], 'replicate', 4);
    end
    assertEqual(lumex.csdd.laplacian(zeros(0, 3), 2, 'Device', device), zeros(0, 3));
end

function testAConstantDoesNotLeak(device)
    for sigma = [0.3 0.5 2 40]
        for precision = {'single', 'double'}
            X = 100 * ones(21, 34, precision{1});
            assertClose(lumex.csdd.laplacian(X, sigma, 'Device', device), zeros(21, 34), ...
                filterTolerance(X, precision{1}, sigma, 2), num2str(sigma));
        end
    end
end

function testAParaboloidIsNotScaleNormalised(device)
    X = (-80:80)'.^2 + 3 * (-90:90).^2;
    for sigma = [0.5 3]
        Y = lumex.csdd.laplacian(X, sigma, 'Device', device);
        assertClose(Y(81, 91), 8, 1e-8);
    end
end

function testIntegersAndLogicalsGiveSingle(device)
    for name = [integerClasses(), {'logical'}]
        X = cast(patternImage(13, 8) .* (rand(13, 8) > 0.3), name{1});
        expected = referenceLaplacian(X, [2 2]);
        Y = lumex.csdd.laplacian(X, 2, 'Device', device);
        assertEqual(class(Y), 'single', name{1});
        assertClose(Y, expected, filterTolerance(X, 'single', 2, 2), name{1});
        Y = lumex.csdd.laplacian(X, 2, 'Precision', 'double', 'Device', device);
        assertClose(Y, expected, filterTolerance(X, 'double', 2, 2), name{1});
    end
end

function testBadInput()
    id = 'lumex:csdd:laplacian:';
    run = @(varargin) lumex.csdd.laplacian(ones(4, 5), varargin{:});
    assertError(@() run(-2), [id 'badValue'], 'sigma');
    assertError(@() run(NaN), [id 'badValue'], 'sigma');
    assertError(@() run(2, 'Padding', 'wrap'), [id 'badValue'], 'Padding');
    assertError(@() run(2, 'Poles', 8), [id 'badValue'], 'Poles');
    assertError(@() run(2, 'Order', 1), [id 'unknownOption'], 'Order', 'Padding', 'Poles');
end
