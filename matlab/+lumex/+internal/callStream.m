function varargout = callStream(s, command, args, positional, options)
%CALLSTREAM Run a method of lumex.flim.Stream in the MEX file.
%   [...] = lumex.internal.callStream(S, COMMAND, ARGS, POSITIONAL, OPTIONS) is
%   lumex.internal.call with the handle and the 'Progress' of the stream S added to ARGS.

name = ['lumex.flim.Stream.' command];
% Checked without the handle first, so that messages count the user's arguments.
given = lumex.internal.checkArguments('flim', name, args, positional, options);
% MATLAB refuses to read the properties of a deleted object.
if ~(lumex.internal.isOctave() || isvalid(s)) || s.id == 0
    error(['lumex:flim:' command ':staleHandle'], ...
          '%s: the stream was deleted, or loaded from a file; make a new one.', name);
end
given.handle = s.id;
given.Progress = s.progress;
[varargout{1:nargout}] = lumex.internal.call('flim', name, struct2cell(given)', ...
                                             fieldnames(given)', {});
end
