function assertRelative(actual, expected, tolerance, context)
%ASSERTRELATIVE Fail unless values, taken in order, are within a fraction of the expected ones.
%   One expected value stands for all.

    if nargin < 4
        context = 'ratio';
    end
    assert(~isempty(actual) && any(numel(expected) == [1, numel(actual)]), ...
        '%s: %d values, expected %d.', context, numel(actual), numel(expected));
    assertClose(double(actual(:)) ./ double(expected(:)), ones(numel(actual), 1), tolerance, ...
        context);
end
