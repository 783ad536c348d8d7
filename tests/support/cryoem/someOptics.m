function optics = someOptics(varargin)
%SOMEOPTICS Astigmatic optics for tests, with any fields replaced by name-value pairs.

    optics = struct('pixelSize', 2, 'voltage', 300, 'cs', 2.7, 'amplitudeContrast', 0.07, ...
                    'defocusU', 15000, 'defocusV', 14000, 'defocusAngle', 30, 'phaseShift', 0);
    for k = 1:2:numel(varargin)
        optics.(varargin{k}) = varargin{k + 1};
    end
end
