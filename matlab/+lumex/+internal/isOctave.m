function yes = isOctave()
%ISOCTAVE True under Octave, false under MATLAB.

yes = exist('OCTAVE_VERSION', 'builtin') ~= 0;
end
