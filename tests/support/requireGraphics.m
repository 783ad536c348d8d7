function cleanup = requireGraphics()
%REQUIREGRAPHICS Skip the case on a host that cannot draw.
%   New figures are hidden, and are closed when the returned object is cleared.

    if exist('OCTAVE_VERSION', 'builtin') && isempty(available_graphics_toolkits()) % Octave only
        skip('this host has no graphics toolkit');
    end
    warning('off', 'Octave:gnuplot-graphics');
    visible = get(0, 'DefaultFigureVisible');
    earlier = findall(0, 'Type', 'figure');
    set(0, 'DefaultFigureVisible', 'off');
    cleanup = onCleanup(@() restore(visible, earlier));
    figure();
end

function restore(visible, earlier)
    delete(setdiff(findall(0, 'Type', 'figure'), earlier));
    set(0, 'DefaultFigureVisible', visible);
end
