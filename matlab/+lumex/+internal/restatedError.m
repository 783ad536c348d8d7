function problem = restatedError(cause, name)
%RESTATEDERROR Restate the error of a public function as one of the function NAME that called it.

parts = strsplit(name, '.');
inner = struct('identifier', cause.identifier, ...
               'message', regexprep(cause.message, '^lumex\.[\w.]+: ', ''));
problem = lumex.internal.publicError(inner, parts{2}, name, parts{end});
end
