function assertFitsAgree(actual, expected, context)
%ASSERTFITSAGREE Fail unless two fits have one status, and lifetimes within tauError / 20.

    assertEqual(actual.status, expected.status, [context ', status']);
    assertEqual(actual.photons, expected.photons, [context ', photons']);
    assertEqual(isnan(actual.tau), isnan(expected.tau), [context ', NaN']);
    % Fixed lifetimes have no error, and undetermined ones no meaning.
    excess = abs(actual.tau - expected.tau) - expected.tauError / 20 - 4 * eps(expected.tau);
    excess = excess(repmat(expected.status == 0, [1, 1, size(excess, 3)]));
    assert(~isempty(excess), '%s: no pixel converged.', context);
    assert(all(excess <= 0), '%s: lifetimes differ by %g ns too much.', context, max(excess));
end
