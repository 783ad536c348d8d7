function removeFolder(folder)
%REMOVEFOLDER Delete a temporary folder and its contents, without Octave's question.

    if exist('OCTAVE_VERSION', 'builtin')
        confirm_recursive_rmdir(false, 'local'); % Octave only
    end
    [~] = rmdir(folder, 's');
end
