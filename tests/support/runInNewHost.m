function output = runInNewHost(varargin)
%RUNINNEWHOST Run lines of code in a new MATLAB or Octave; return all that it printed.
%   It is a failure if that host does not exit cleanly.

    script = [tempname '.m'];
    file = fopen(script, 'w');
    cleanup = onCleanup(@() delete(script));
    fprintf(file, '%s\n', varargin{:});
    fclose(file);
    if exist('OCTAVE_VERSION', 'builtin')
        command = '"%s/bin/octave-cli" --norc --no-history --quiet "%s" 2>&1';
    else
        command = '"%s/bin/matlab" -batch "eval(fileread(''%s''))" 2>&1';
    end
    [status, output] = system(sprintf(command, matlabroot, script));
    if status ~= 0
        error('lumex:tests:hostFailed', 'The new host ended with status %d:\n%s', status, output);
    end
end
