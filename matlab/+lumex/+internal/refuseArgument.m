function refuseArgument(caller, reason, name, value, wanted)
%REFUSEARGUMENT Raise the error for a bad argument of a function that is written in .m alone.
%   lumex.internal.refuseArgument(CALLER, REASON, NAME, VALUE, WANTED) says that the argument
%   NAME of CALLER, such as 'lumex.csdd.show', is VALUE but must be WANTED.

isShort = lumex.internal.isRealArray(value) && ismatrix(value) && numel(value) <= 4;
if ischar(value) && isrow(value)
    got = ['''' value ''''];
elseif strcmp(reason, 'badValue') && isShort
    got = mat2str(double(value), 6);
else
    got = lumex.internal.describe(value);
end
error([strrep(caller, '.', ':') ':' reason], '%s: %s is %s, but must be %s.', ...
      caller, name, got, wanted);
end
