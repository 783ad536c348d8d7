function yes = isRealArray(value)
%ISREALARRAY Whether a value is numeric, real and full.

yes = isnumeric(value) && isreal(value) && ~issparse(value);
end
