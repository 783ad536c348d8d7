function given = checkArguments(domain, name, args, positional, options, required)
%CHECKARGUMENTS Name the arguments of a public function that is written in .m alone.
%   GIVEN = lumex.internal.checkArguments(DOMAIN, NAME, ARGS, POSITIONAL, OPTIONS, REQUIRED)
%   takes what lumex.internal.call takes, raises the same errors, and returns a struct with
%   one field for each argument that was given.

if nargin < 6
    required = numel(positional);
end
try
    pairs = lumex.internal.nameArguments(args, positional, options, required);
catch cause
    error(lumex.internal.publicError(cause, domain, name, regexprep(name, '.*\.', '')));
end
given = cell2struct(pairs(2, :), pairs(1, :), 2);
end
