function assertEqual(actual, expected, context)
%ASSERTEQUAL Fail unless two values have the same class, size and contents.
%   assertEqual(actual, expected) takes NaN as equal to NaN.
%   assertEqual(..., context) opens the message with a text that tells a loop's turns apart.

    if nargin < 3
        context = 'not equal';
    end
    if ~strcmp(class(actual), class(expected))
        error('lumex:tests:notEqual', '%s: class is %s, expected %s.', ...
            context, class(actual), class(expected));
    end
    if isequaln(actual, expected)
        return
    end
    if isnumeric(actual) || islogical(actual)
        assertClose(actual, expected, 0, context);
    end
    error('lumex:tests:notEqual', '%s: got\n%sexpected\n%s', ...
        context, evalc('disp(actual)'), evalc('disp(expected)'));
end
