function assertProjectorsAgree(actual, expected, context)
%ASSERTPROJECTORSAGREE Fail unless two sets of projectorResults agree as the help promises.

    for name = {'project', 'adjoint', 'voxel'}
        [found, wanted, label] = deal(actual.(name{1}), expected.(name{1}), [context ', ' name{1}]);
        assertEqual(class(found), class(wanted), label);
        if isa(wanted, 'double')
            assertNearPeak(found, wanted, 1e-11, label);
        else
            % A ray that grazes a face magnifies rounding.
            assertNearPeak(found, wanted, 5e-3, label);
            assertClose(norm(found(:) - wanted(:)), 0, 1e-4 * double(norm(wanted(:))), label);
        end
    end
end
