function assertAdjoint(x, Ax, y, Aty, context)
%ASSERTADJOINT Fail unless <A x, y> = <x, A' y>, within 1e-5 in single or 1e-12 in double.
%   On zero-mean data the product may come out near 0 by chance. Its standard deviation then
%   serves as the scale.

    tolerances = struct('single', 1e-5, 'double', 1e-12);
    terms = double(Ax(:)) .* double(y(:));
    scale = max(abs(sum(terms)), norm(terms));
    assertClose(sum(double(x(:)) .* double(Aty(:))), sum(terms), tolerances.(class(Ax)) * scale, ...
        context);
end
