function tests = testCoefficients()
%TESTCOEFFICIENTS lumex.csdd.coefficients.
    tests = localfunctions;
end

function testMatchesNumpy()
    expected = fixture('coefficients');
    sigmas = [0.5 1.5 20];
    for k = 1:3
        for order = 0:2
            assertClose(lumex.csdd.coefficients(sigmas(k), order), ...
                expected(3 * k - 2 + order, :), 1e-12, mat2str([sigmas(k) order]));
        end
    end
end

function testMatchesTheImpulseResponse()
    for sigma = [0.7 1 3.3 32 250 10000]
        for order = 0:2
            assertClose(lumex.csdd.coefficients(sigma, order), ...
                referenceCoefficients(sigma, order), 1e-12, mat2str([sigma order]));
        end
    end
end

function testPolynomialsHaveUnitDerivatives()
    n = -300:300;
    polynomials = [n.^0; n; n.^2 / 2];
    for order = 0:2
        c = lumex.csdd.coefficients(4, order);
        y = referenceRecursiveFilter(polynomials(order + 1, :), c, []);
        assertClose(y(301), 1, 1e-9);
    end
end

function testOrderDefaultsToZeroAndTheResultIsDouble()
    assertEqual(lumex.csdd.coefficients(3), lumex.csdd.coefficients(3, 0));
    assertEqual(lumex.csdd.coefficients(single(3), uint8(2)), lumex.csdd.coefficients(3, 2));
end

function testBadInput()
    id = 'lumex:csdd:coefficients:';
    for sigma = [0 -1 NaN Inf 10001]
        assertError(@() lumex.csdd.coefficients(sigma), [id 'badValue'], 'sigma');
    end
    for order = [-1 0.5 3 NaN]
        assertError(@() lumex.csdd.coefficients(2, order), [id 'badValue'], 'order');
    end
    assertError(@() lumex.csdd.coefficients([1 2]), [id 'badSize'], 'sigma');
    assertError(@() lumex.csdd.coefficients('2'), [id 'badClass'], 'sigma');
    assertError(@() lumex.csdd.coefficients(), [id 'missingArgument'], 'sigma');
    assertError(@() lumex.csdd.coefficients(2, 0, 1), [id 'tooManyArguments']);
end
