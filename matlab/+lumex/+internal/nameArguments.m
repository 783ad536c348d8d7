function [names, values] = nameArguments(args, positional, options, required)
%NAMEARGUMENTS Pair each argument of a public function with its canonical name.
%   [NAMES, VALUES] = lumex.internal.nameArguments(ARGS, POSITIONAL, OPTIONS, REQUIRED)
%   returns two row cell arrays: the positional arguments that were given, then the options
%   that were given. Option names match in any letter case, and the last of a repeated option
%   wins. Errors are 'lumex:<reason>', for lumex.internal.publicError to complete.

count = numel(args);
leading = numel(positional);
if count < required
    missing(positional, count + 1, required);
end
if count <= leading
    names = reshape(positional(1:count), 1, count);
    values = reshape(args, 1, count);
    return
end
if isempty(options)
    error('lumex:tooManyArguments', 'takes %s, but got %d.', atMost(positional), count);
end

% The position in ARGS of each option's value, or 0.
source = zeros(1, numel(options));
for k = leading + 1:2:count
    match = false;
    if isName(args{k})
        match = strcmpi(args{k}, options);
    end
    if k == count || ~any(match)
        refuseOption(args, k, positional, options);
    end
    source(match) = k + 1;
end
given = source > 0;
names = [positional, options(given)];
values = args([1:leading, source(given)]);
end

function missing(positional, first, required)
error('lumex:missingArgument', '%s is missing; the call needs %s.', positional{first}, ...
      strjoin(positional(1:required), ', '));
end

function text = atMost(positional)
if isempty(positional)
    text = 'no arguments';
else
    text = sprintf('at most %d arguments (%s)', numel(positional), strjoin(positional, ', '));
end
end

function refuseOption(args, k, positional, options)
% An option name among the positional arguments means that one of those was left out.
for early = 1:numel(positional)
    if isName(args{early}) && any(strcmpi(args{early}, options))
        missing(positional, early, numel(positional));
    end
end
known = ['''' strjoin(options, ''', ''') ''''];
if ~isName(args{k})
    error('lumex:badOptions', 'argument %d is %s, but must be an option name: %s.', ...
          k, lumex.internal.describe(args{k}), known);
elseif k == numel(args)
    error('lumex:badOptions', '''%s'' has no value; options are name-value pairs: %s.', ...
          char(args{k}), known);
end
error('lumex:unknownOption', 'unknown option ''%s''; the options are %s.', char(args{k}), known);
end

function yes = isName(value)
yes = (ischar(value) && isrow(value)) || (isstring(value) && isscalar(value));
end
