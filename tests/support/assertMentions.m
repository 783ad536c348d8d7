function assertMentions(text, varargin)
%ASSERTMENTIONS Fail unless the text contains each of the further arguments, literally.

    for k = 1:numel(varargin)
        if isempty(strfind(text, varargin{k}))
            error('lumex:tests:notMentioned', 'Expected ''%s'' in: %s', varargin{k}, text);
        end
    end
end
