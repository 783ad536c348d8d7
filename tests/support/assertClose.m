function assertClose(actual, expected, tolerance, context)
%ASSERTCLOSE Fail unless two arrays have one size and agree within an absolute tolerance.
%   assertClose(actual, expected, tolerance) compares in double, whatever the classes.
%   NaN matches NaN alone, and an infinity the same infinity.
%   assertClose(..., context) opens the message with a text that tells a loop's turns apart.

    prefix = '';
    if nargin > 3
        prefix = [context ': '];
    end
    if ~isequal(size(actual), size(expected))
        error('lumex:tests:notClose', '%ssize is %s, expected %s.', ...
            prefix, mat2str(size(actual)), mat2str(size(expected)));
    end
    a = double(actual(:));
    e = double(expected(:));
    difference = abs(a - e);
    difference(a == e | (isnan(a) & isnan(e))) = 0;
    difference(isnan(difference)) = Inf;
    [worst, index] = max(difference);
    if worst > tolerance
        position = cell(1, ndims(actual));
        [position{:}] = ind2sub(size(actual), index);
        error('lumex:tests:notClose', ...
            '%serror %.3g exceeds tolerance %.3g in %d of %d; at %s of %s: %s, expected %s.', ...
            prefix, worst, tolerance, sum(difference > tolerance), numel(a), ...
            mat2str([position{:}]), mat2str(size(actual)), ...
            num2str(a(index), 12), num2str(e(index), 12));
    end
end
