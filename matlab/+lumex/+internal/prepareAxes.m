function parent = prepareAxes(parent)
%PREPAREAXES Clear axes unless hold is on, as newplot does.
%   Octave's newplot also makes them current, which drawing into a given parent should not.

canvas = ancestor(parent, 'figure');
currentFigure = get(0, 'CurrentFigure');
currentAxes = get(canvas, 'CurrentAxes');
parent = newplot(parent);
if ishghandle(currentAxes)
    set(canvas, 'CurrentAxes', currentAxes);
end
set(0, 'CurrentFigure', currentFigure);
end
