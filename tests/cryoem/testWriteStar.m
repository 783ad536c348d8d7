function tests = testWriteStar()
%TESTWRITESTAR Values, names, order and kinds survive; what would break the format does not pass.
    tests = localfunctions;
end

function text = written(star)
    [~, text] = starRoundTrip(star);
end

function star = unusual()
    star = starOfText('data_1-a', '_cell.a 1', '_cell_a 2', 'loop_ _x _x', '3 4', '_z 5', ...
                      'data_', 'loop_ _y', '6', 'data_unnamed', '_y 7', ...
                      'data_general', 'loop_ _y', '8', 'data_general', '_y 9');
end

function testUnusualNamesAndKindsSurviveSaveAndLoad()
    star = unusual();
    assertEqual(fieldnames(star)', {'x1_a', 'x1_a_2', 'x1_a_3', 'unnamed', 'unnamed_2', ...
                                    'general', 'general_2', 'lumexLayout'});
    assertEqual(star.x1_a, struct('cell_a_2', 1, 'cell_a', 2));
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    save([file '.mat'], 'star', '-v7');
    loaded = load([file '.mat']);
    assertEqual(written(loaded.star), ...
                ['data_1-a _cell.a 1 _cell_a 2 loop_ _x #1 _x #2 3 4 _z 5 data_ loop_ _y #1 6 ' ...
                 'data_unnamed _y 7 data_general loop_ _y #1 8 data_general _y 9']);
end

function testEditsKeepTheRest()
    star = rmfield(unusual(), {'x1_a', 'unnamed', 'general'});
    star.x1_a_2 = struct('x_2', [], 'w', []);
    star.unnamed_2.extra = 'text';
    star.general_2.y = [9 10];
    star.added.v = 1;
    assertEqual(written(star), ['data_1-a loop_ _x #1 _w #2 data_1-a _z 5 data_unnamed _y 7 ' ...
                                '_extra text data_general loop_ _y #1 9 10 ' ...
                                'data_added loop_ _v #1 1']);
    star.lumexLayout.version(:) = 2;
    assertError(@() written(star), 'lumex:cryoem:writeStar:badValue', 'lumexLayout', 'version 1');
end

function testLongAndReservedNames()
    long = repmat('n', 1, 70);
    star = starOfText('data_lumexLayout', ['_' long 'a 1'], ['_' long 'b 2']);
    assert(all(cellfun(@isvarname, fieldnames(star.lumexLayout_2))));
    assertEqual(written(star), ['data_lumexLayout _' long 'a 1 _' long 'b 2']);
end

function testAStructTypedByHand()
    star.general = struct('rlnMaskName', 'm.mrc', 'done', true);
    star.table = struct('n', int16([1 2]), 's', single([0.1 1e6]), 't', ['ab'; 'c '], ...
                        'id', [intmax('uint64'), 3]);
    star.none = struct('a', [], 'b', {{}});
    star.bare = struct();
    assertEqual(written(star), ['data_general _rlnMaskName m.mrc _done 1 ' ...
                                'data_table loop_ _n #1 _s #2 _t #3 _id #4 ' ...
                                '1 0.1 ab 18446744073709551615 2 1000000 c 3 ' ...
                                'data_none loop_ _a #1 _b #2 data_bare']);
    assertEqual(written(struct('optics', struct('g', 1), 'particles', struct('g', 1))), ...
                ['# version 30001 data_optics loop_ _g #1 1 ' ...
                 '# version 30001 data_particles loop_ _g #1 1']);
end

function testEveryDoubleComesBack()
    bits = typecast(randomValues([8 * 2000, 1], 'uint8'), 'double');
    star.t.x = [bits; 0; -0; NaN; Inf; -Inf; realmax; realmin / 8; flintmax + [-1; 0; 2]; 1e15
                (2 .^ (50:70))'; -(10 .^ (-8:22))'];
    again = starRoundTrip(star);
    assertEqual(again, star);
    assertEqual(1 / again.t.x(2002), -Inf);
    singles = typecast(randomValues([4 * 2000, 1], 'uint8'), 'single');
    again = starRoundTrip(struct('t', struct('x', [singles; single(10 .^ (10:20))'])));
    assertEqual(single(again.t.x), [singles; single(10 .^ (10:20))']);
end

function testEveryTextComesBack()
    pieces = {'a', ' ', char(9), char(10), '"', '''', '#', '_', ';', '$', 'data_', 'loop_', '1', ...
              '0', '.', 'nan', '%s', '\', native2unicode(uint8([195 133]), 'UTF-8')};
    texts = arrayfun(@(n) ['', pieces{randi(numel(pieces), 1, n)}], randi([0 5], 3000, 1), ...
                     'UniformOutput', false);
    texts = texts(cellfun('isempty', strfind(texts, sprintf('\n;'))));
    star.t = struct('first', {texts}, 'middle', {flipud(texts)}, 'last', {circshift(texts, 1)});
    star.single.only = texts;
    star.general = cell2struct(num2cell(texts(1:200)), strsplit(strtrim(sprintf('p%d ', 1:200))));
    star.digits = struct('a', {{'1'; '2.5'}}, 'b', {{'00255'; '7'}}, 'c', {{'nan'; 'inf'}});
    assertEqual(starRoundTrip(star), star);
end

function testMoreRowsAndBlocksThanAnArgumentMayHaveMembers()
    star.particles.x = (1:40000)';
    star.particles.name = repmat({repmat('n', 1, 30); 'b'}, 20000, 1);
    block = cell2struct(num2cell(1:3)', {'a'; 'b'; 'c'});
    for k = 1:30
        star.(sprintf('tomogram%d', k)) = block;
    end
    again = starRoundTrip(star);
    assertEqual(again.particles.x, star.particles.x);
    assert(all(strcmp(again.particles.name, star.particles.name)));
    assertEqual(rmfield(again, 'particles'), rmfield(star, 'particles'));
end

function testARefusalLeavesTheOldFile()
    [file, cleanup] = scratchFile(); %#ok<ASGLU>
    with = @(column) struct('t', struct('a', [1; 2], 'b', {column}));
    lumex.cryoem.writeStar(file, with([3; 4]));
    cases = {with(1), 'badSize', 'star.t.b'; with(ones(2)), 'badSize', 'star.t.b'
             with([1; 2i]), 'badClass', 'star.t.b'; with({'a'; 1}), 'badClass', 'star.t.b{2}'
             with({'a'; ['b'; 'c']}), 'badClass', 'star.t.b{2}'
             with(struct()), 'badClass', 'star.t.b'
             with({'a'; char([98 0])}), 'badValue', 'b in row 2'
             with({'a'; sprintf('b\rc')}), 'badValue', 'control character'
             with({'a'; sprintf('b\n;c')}), 'badValue', ''';'''
             struct('rlnCoordinateX', 1), 'badClass', 'struct of columns'
             struct('t', struct('a', {1, 2})), 'badClass', 'star.t'
             struct(), 'badValue', 'star'; 'text', 'badClass', 'star'};
    renamed = starOfText('data_a-b', 'loop_ _c-d', '1');
    renamed.lumexLayout.name{1} = sprintf('a\ndata_b');
    cases(end + 1, :) = {renamed, 'badValue', 'block'};
    renamed.lumexLayout.name = {'a'; 'c d'};
    cases(end + 1, :) = {renamed, 'badValue', 'label'};
    for row = cases'
        assertError(@() lumex.cryoem.writeStar(file, row{1}), ...
                    ['lumex:cryoem:writeStar:' row{2}], row{3});
    end
    assertEqual(lumex.cryoem.readStar(file), with([3; 4]));
end
