function assertTablesClose(actual, expected, tolerance)
%ASSERTTABLESCLOSE Fail unless two STAR blocks have the same columns, with numbers in tolerance.

    assertEqual(sort(fieldnames(actual)), sort(fieldnames(expected)));
    for label = fieldnames(expected)'
        if iscell(expected.(label{1}))
            assertEqual(actual.(label{1}), expected.(label{1}), label{1});
        else
            assertClose(actual.(label{1}), expected.(label{1}), tolerance, label{1});
        end
    end
end
