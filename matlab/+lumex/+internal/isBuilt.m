function [built, advice] = isBuilt(domain)
%ISBUILT Whether a domain's MEX file exists for this host, and a sentence on how to get it.

file = [domain 'Mex.' mexext()];
built = isfile(fullfile(fileparts(mfilename('fullpath')), file));
command = 'cargo xtask build';
if ~lumex.internal.isOctave()
    command = [command ' --host matlab'];
end
advice = sprintf('%s is not built; run "%s" in the Lumex folder.', file, command);
end
