function identifier = warningOf(fn) %#ok<INUSD>
%WARNINGOF Call fn() quietly; return its last warning's identifier, or '' if it raised none.

    lastwarn('', '');
    evalc('fn();');
    [message, identifier] = lastwarn();
    if isempty(identifier)
        identifier = message;
    end
end
