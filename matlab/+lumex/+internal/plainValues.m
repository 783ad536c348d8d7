function values = plainValues(values)
%PLAINVALUES Give each value in a row cell array the ordinary storage that a MEX file reads.
%   Strings become char and gpuArrays are gathered. An ordinary array is not copied.

for k = find(cellfun('isclass', values, 'gpuArray') | cellfun('isclass', values, 'string'))
    if isstring(values{k})
        values{k} = char(values{k});
    else
        values{k} = gather(values{k});
    end
end
% Octave keeps ranges, diagonal and permutation matrices in a compact form.
for k = find(cellfun(@isnumeric, values) & cellfun('prodofsize', values) > 1)
    if ~issparse(values{k})
        values{k} = full(values{k});
    end
end
end
