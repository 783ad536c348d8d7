function [yes, advice] = canDraw()
%CANDRAW Whether this host can write a figure to a PNG file, and a sentence on how to get there.

advice = 'Octave cannot print figures; install gnuplot, Ghostscript and a font such as FreeSans.';
if lumex.internal.isOctave()
    % The other toolkits draw with OpenGL, which needs a display.
    toolkits = available_graphics_toolkits(); % Octave only
    hasDisplay = have_window_system(); % Octave only
    yes = any(strcmp(toolkits, 'gnuplot')) || (~isempty(toolkits) && hasDisplay);
else
    yes = true;
end
end
