function assertRefusals(fn, prefix, refusals)
%ASSERTREFUSALS Fail unless each bad option raises its error, with a message that names it.
%   refusals has rows of an option's name, its value and the reason that follows prefix.
%   fn is called as fn(name, value).

    for k = 1:size(refusals, 1)
        [name, value, reason] = refusals{k, :};
        try
            assertError(@() fn(name, value), [prefix reason], name);
        catch failure
            error(failure.identifier, 'Row %d, ''%s'': %s', k, name, failure.message);
        end
    end
end
