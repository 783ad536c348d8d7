function I = readPhotograph(name)
%READPHOTOGRAPH Read an image below LUMEX_DATA, or skip the case where that cannot be done.
%   A LUMEX_DATA that is set but lacks the file is a failure.

    folder = getenv('LUMEX_DATA');
    if isempty(folder)
        skip('LUMEX_DATA is not set');
    end
    requireImageFiles();
    I = imread(fullfile(folder, name));
end
