function failure = assertError(fn, identifier, varargin)
%ASSERTERROR Fail unless a call raises the given error.
%   failure = assertError(fn, identifier) calls fn() and returns its exception.
%   assertError(fn, identifier, text1, text2, ...) also requires each text in the message.

    try
        fn();
    catch failure
        if ~strcmp(failure.identifier, identifier)
            error('lumex:tests:wrongError', '%s: expected %s, got %s: %s', ...
                func2str(fn), identifier, failure.identifier, failure.message);
        end
        assertMentions(failure.message, varargin{:});
        return
    end
    error('lumex:tests:noError', '%s: expected %s, got no error.', func2str(fn), identifier);
end
