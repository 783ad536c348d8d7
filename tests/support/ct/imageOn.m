function image = imageOn(grid, data)
%IMAGEON The image that has this data on a grid or a panel.

    image = struct('data', data, 'spacing', grid.spacing, 'origin', grid.origin);
end
