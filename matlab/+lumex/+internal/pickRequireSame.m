function pickRequireSame(search, stored)
%PICKREQUIRESAME Refuse a checkpoint that was made from other inputs, and name one that differs.

if isequal(stored, search.inputs)
    return
end
for name = reshape(union(fieldnames(stored), fieldnames(search.inputs)), 1, [])
    [was, is] = deal(valueOf(stored, name{1}), valueOf(search.inputs, name{1}));
    if ~strcmp(was, is)
        error('lumex:changedInputs', ['''%s'' was searched with another %s: it was %s, and is ' ...
              'now %s. Restore it, give another output folder, or delete ''%s'' to search ' ...
              'afresh.'], search.name, label(name{1}), was, is, search.folder);
    end
end
end

function text = valueOf(inputs, name)
text = 'not given';
if isfield(inputs, name)
    text = inputs.(name);
end
end

function text = label(name)
text = name;
if strcmp(name, 'Orientations')
    text = '''AngularStep'', ''InPlaneStep'', ''Symmetry'' or ''Orientations''';
elseif isstrprop(name(1), 'upper')
    text = ['''' name ''''];
end
end
