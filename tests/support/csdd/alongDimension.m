function Y = alongDimension(X, dim, filterColumns)
%ALONGDIMENSION Apply a function of a matrix's columns to the lines of an array, in double.

    order = [dim, 1:dim - 1, dim + 1:ndims(X)];
    lines = permute(double(X), order);
    Y = ipermute(reshape(filterColumns(lines(:, :)), size(lines)), order);
end
