function file = dataFile(name)
%DATAFILE The path of a real file below LUMEX_DATA; skips the case if that is not set.
%   A LUMEX_DATA that is set but lacks the file is a failure, once the file is read.

    folder = getenv('LUMEX_DATA');
    if isempty(folder)
        skip('LUMEX_DATA is not set');
    end
    file = fullfile(folder, name);
end
