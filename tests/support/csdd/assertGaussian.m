function assertGaussian(device, X, sigmas, orders, padding, poles)
%ASSERTGAUSSIAN Fail unless gaussian matches the direct sums, both in single and in double.
%   X is single, so that one reference serves both. There is a sigma and an order per dimension.

    expected = referenceGaussian(X, sigmas, orders, padding, poles);
    for precision = {'single', 'double'}
        context = sprintf('%s, sigma %s, order %s, %s, %d poles', ...
            precision{1}, mat2str(sigmas, 4), mat2str(orders), padding, poles);
        Y = lumex.csdd.gaussian(cast(X, precision{1}), sigmas, 'Order', orders, ...
            'Padding', padding, 'Poles', poles, 'Device', device);
        assertEqual(class(Y), precision{1}, context);
        assertClose(Y, expected, filterTolerance(X, precision{1}, sigmas, orders), context);
    end
end
