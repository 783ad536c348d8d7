function text = describe(value)
%DESCRIBE The size and class of a value, as in 'a 3x4 complex double', for error messages.

kind = class(value);
if isnumeric(value) && ~isreal(value)
    kind = ['complex ' kind];
end
if issparse(value)
    kind = ['sparse ' kind];
end
shape = sprintf('%dx', size(value));
text = sprintf('a %s %s', shape(1:end - 1), kind);
end
