function values = randomValues(sizes, type)
%RANDOMVALUES An array of a numeric class, in which every byte varies and none makes a NaN.

    width = numel(storedBytes(zeros(1, type)));
    values = reshape(typecast(randi([0 255], prod(sizes) * width, 1, 'uint8'), type), sizes);
    values(isnan(values)) = 0;
end
