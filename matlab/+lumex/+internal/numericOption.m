function value = numericOption(caller, given, name, default, isAllowed, wanted)
%NUMERICOPTION An option of a public function that is written in .m alone, checked and in double.
%   VALUE = lumex.internal.numericOption(CALLER, GIVEN, NAME, DEFAULT, ISALLOWED, WANTED) returns
%   GIVEN.(NAME), or DEFAULT if there is none. Unless it is real and ISALLOWED(value) is true,
%   the error says that it must be WANTED.

value = default;
if isfield(given, name)
    value = given.(name);
    if ~(lumex.internal.isRealArray(value) && isAllowed(double(value)))
        lumex.internal.refuseArgument(caller, 'badValue', ['''' name ''''], value, wanted);
    end
    value = double(value);
end
end
