function assertNearPeak(actual, expected, tolerance, context)
%ASSERTNEARPEAK Fail unless two arrays agree within a fraction of the largest expected magnitude.

    assertClose(actual, expected, tolerance * double(max(abs(expected(:)))), context);
end
