function varargout = call(domain, name, args, positional, options, required)
%CALL Run a public function in its domain's MEX file.
%   [...] = lumex.internal.call(DOMAIN, NAME, ARGS, POSITIONAL, OPTIONS) is the body of a
%   wrapper. NAME is the public name, such as 'lumex.csdd.gaussian', whose last part is the
%   command sent to lumex.internal.<DOMAIN>Mex. ARGS is the wrapper's varargin; POSITIONAL
%   and OPTIONS list the names under which the MEX file expects the arguments.
%
%   lumex.internal.call(..., REQUIRED) requires only the first REQUIRED positional
%   arguments. Such a function has no options.
%
%   Defaults and the checking of values belong to the MEX file.

started = tic;
if nargin < 6
    required = numel(positional);
end
command = regexprep(name, '.*\.', '');
try
    pairs = lumex.internal.nameArguments(args, positional, options, required);
    lumex.internal.callState('enter', domain);
    [run, varargout{1:nargout}] = feval(['lumex.internal.' domain 'Mex'], command, pairs{:});
catch cause
    error(lumex.internal.publicError(cause, domain, name, command));
end
lumex.internal.callState('record', name, run, toc(started));
end
