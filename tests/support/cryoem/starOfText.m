function star = starOfText(varargin)
%STAROFTEXT Read a STAR file that has the given lines.

    star = readAsFile(@lumex.cryoem.readStar, sprintf('%s\n', varargin{:}));
end
