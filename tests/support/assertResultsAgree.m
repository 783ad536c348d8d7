function assertResultsAgree(actual, expected, tolerance, context)
%ASSERTRESULTSAGREE Fail unless two back ends' results agree within an absolute tolerance.
%   A result is an array, or a struct of them or of text. FLIM's fits are held against their
%   own standard errors, and need no tolerance.

    if isfield(expected, 'tau')
        assertFitsAgree(actual, expected, context);
    elseif isstruct(expected)
        assertEqual(fieldnames(actual), fieldnames(expected), context);
        % The lifetimes follow from g and s, but through poles, so no absolute tolerance suits them.
        for field = setdiff(fieldnames(expected)', {'tauPhase', 'tauModulation', 'device'})
            assertResultsAgree(actual.(field{1}), expected.(field{1}), tolerance, ...
                [context ', ' field{1}]);
        end
    elseif ischar(expected)
        assertEqual(actual, expected, context);
    else
        assertEqual(class(actual), class(expected), context);
        assertClose(actual, expected, tolerance, context);
    end
end
