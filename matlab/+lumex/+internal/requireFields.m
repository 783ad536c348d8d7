function requireFields(caller, name, value, fields, kind)
%REQUIREFIELDS Check that an argument is one struct with certain fields.
%   lumex.internal.requireFields(CALLER, NAME, VALUE, FIELDS) names the first that is missing.
%   lumex.internal.requireFields(..., KIND) says what anything but a struct should have been.

wanted = strjoin(fields, ', ');
if nargin < 5
    kind = ['one struct with ' wanted];
end
if ~(isstruct(value) && isscalar(value))
    lumex.internal.refuseArgument(caller, 'badClass', name, value, kind);
end
missing = fields(~isfield(value, fields));
if ~isempty(missing)
    error([strrep(caller, '.', ':') ':missingField'], '%s: %s has no field %s; it needs %s.', ...
          caller, name, missing{1}, wanted);
end
end
