function [again, text] = starRoundTrip(star)
%STARROUNDTRIP Write a STAR file and read it back; text is its content with single spaces.

    file = tempname();
    lumex.cryoem.writeStar(file, star);
    cleanup = onCleanup(@() delete(file));
    again = lumex.cryoem.readStar(file);
    if nargout > 1
        text = strtrim(regexprep(fileread(file), '\s+', ' '));
    end
end
