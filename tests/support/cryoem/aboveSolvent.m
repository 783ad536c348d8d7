function model = aboveSolvent(model)
%ABOVESOLVENT A map less the median of its faces, or an image less that of its border.
    isOuter = true(size(model));
    inner = repmat({2:size(model, 1) - 1}, 1, ndims(model));
    isOuter(inner{:}) = false;
    model = model - median(model(isOuter));
end
