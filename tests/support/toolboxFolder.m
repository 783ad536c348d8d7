function folder = toolboxFolder()
%TOOLBOXFOLDER The folder that users add to their path.

    folder = fullfile(fileparts(fileparts(fileparts(mfilename('fullpath')))), 'matlab');
end
