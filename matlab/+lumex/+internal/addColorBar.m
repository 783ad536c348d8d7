function addColorBar(parent, colors, label)
%ADDCOLORBAR Give axes a colour map and, unless the plain text LABEL is empty, a colour bar.

colormap(parent, colors);
if ~isempty(label)
    key = colorbar(parent, 'FontSize', get(parent, 'FontSize'));
    set(get(key, 'Label'), 'String', label, 'Interpreter', 'none');
end
end
