function pairs = givenPairs(given, names)
%GIVENPAIRS Those of the options NAMES that were given, as a row of names and values to pass on.

names = names(isfield(given, names));
values = cellfun(@(name) given.(name), names, 'UniformOutput', false);
pairs = reshape([names(:), values(:)]', 1, []);
end
