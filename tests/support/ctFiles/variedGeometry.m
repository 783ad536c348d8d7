function g = variedGeometry(views, sdd)
%VARIEDGEOMETRY A geometry in which all nine parameters change from view to view.
%   An SDD of 0 makes it parallel.

    noise = @(width) 10 * randn(views, width);
    g = lumex.ct.geometry(600 + noise(1), sdd + sign(sdd) * noise(1), 70 * noise(1), ...
                          'ProjectionOffset', noise(2), 'SourceOffset', noise(2), ...
                          'OutOfPlane', noise(1), 'InPlane', noise(1));
end
