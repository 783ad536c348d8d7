function assertProjectorsAgree(actual, expected, context)
%ASSERTPROJECTORSAGREE Fail unless two sets of projectorResults agree as the help promises.

    for row = {'project', 2e-5; 'adjoint', 2e-5; 'voxel', 1e-4}'
        [name, tolerance] = row{:};
        if isa(expected.(name), 'double')
            tolerance = 1e-11;
        end
        assertEqual(class(actual.(name)), class(expected.(name)), context);
        assertNearPeak(actual.(name), expected.(name), tolerance, [context ', ' name]);
    end
end
