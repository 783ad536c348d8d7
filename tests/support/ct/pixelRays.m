function [from, to] = pixelRays(g, view, panel)
%PIXELRAYS Where the ray of each pixel of a view starts, and where it meets the panel: 3 x pixels.

    turn = rotationAbout(2, g.angles(view)) * rotationAbout(1, g.outOfPlane(view)) * ...
        rotationAbout(3, g.inPlane(view));
    [i, j] = ndgrid(0:panel.size(1) - 1, 0:panel.size(2) - 1);
    uv = ([i(:), j(:)] .* panel.spacing + panel.origin + g.projectionOffset(view, :))';
    to = turn * [uv; repmat(g.sid(view) - g.sdd(view), 1, numel(i))];
    if g.sdd(view) == 0
        from = to + 1e3 * turn(:, 3);
    else
        from = repmat(turn * [g.sourceOffset(view, :), g.sid(view)]', 1, numel(i));
    end
end
