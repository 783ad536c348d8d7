function skip(reason)
%SKIP End the current case; runTests prints the reason and counts a skip.

    error('lumex:tests:skip', '%s', reason);
end
