function tests = testValues()
% Every kind of value crosses the MEX boundary unchanged.
    tests = localfunctions();
end

function testEveryClassAndShape()
    for name = [{'double', 'single', 'logical'}, integerClasses()]
        for shape = {[2 3 4], [1 1], [0 3], [5 1 0], [301 7]}
            X = cast(randi([0 100], shape{1}), name{1});
            assertEqual(probe('copy', 'X', X), struct('copy', X), name{1});
        end
    end
end

function testComplexArrays()
    for name = {'double', 'single'}
        for shape = {[1 1], [3 5 2], [1001 37]}
            X = complex(randn(shape{1}, name{1}), randn(shape{1}, name{1}));
            assertEqual(probe('conjugate', 'X', X), conj(X), name{1});
        end
    end
    assertEqual(size(probe('conjugate', 'X', zeros(0, 3))), [0 3]);
end

function testRealPassesForComplex()
    assertEqual(real(probe('conjugate', 'X', int16([1 -2; 3 4]))), single([1 -2; 3 4]));
    assertEqual(imag(probe('conjugate', 'X', [1.5 -2 7])), [0 0 0]);
end

function testNestedStructsCellsAndText()
    accented = native2unicode(uint8([195 133 110 103 32 37 100 92 110]), 'UTF-8');
    inner = struct('flag', true, 'none', [], 'name', '');
    value = struct('text', accented, 'inner', inner, 'list', {{uint8(1:3); {'deep'}; pi}});
    assertEqual(probe('mirror', 'X', value), value);
    assertEqual(probe('mirror', 'X', struct()), struct());
    assertEqual(probe('mirror', 'X', cell(2, 1)), cell(2, 1));
end

function testComplexInsideContainers()
    % Octave 7 overruns its heap when its own accessors are used for this.
    Z = complex(reshape(1:60000, 200, 300), -1);
    sums = [sum(1:60000), -60000];
    assertEqual(probe('mirror', 'X', struct('z', Z)), struct('z', sums));
    assertEqual(probe('mirror', 'X', {Z; 2i}), {sums; [0 2]});
end

function testOtherValuesAreRefusedByName()
    id = 'lumex:probe:mirror:badClass';
    assertError(@() probe('mirror', 'X', struct('a', {{1, @sin}})), id, 'X.a{2}', 'function');
    assertError(@() probe('mirror', 'X', speye(3)), id, '3x3 sparse');
    assertError(@() probe('mirror', 'X', struct('a', {1, 2})), id, '1x2 struct');
    nested = {};
    for depth = 1:100
        nested = {nested};
    end
    assertError(@() probe('mirror', 'X', nested), id, 'nested');
end

function testHandlesAreChecked()
    first = probe('store', 'text', 'one');
    second = probe('store', 'text', 'two');
    assertEqual(probe('fetch', 'handle', first), 'one');
    probe('discard', 'handle', first);
    probe('discard', 'handle', first);
    assertError(@() probe('fetch', 'handle', first), 'lumex:probe:fetch:staleHandle');
    assertError(@() probe('fetch', 'handle', uint64(1)), 'lumex:probe:fetch:staleHandle');
    assertError(@() probe('fetch', 'handle', 1), 'lumex:probe:fetch:badClass');
    probe('release');
    assertEqual(probe('fetch', 'handle', second), 'two');
    probe('discard', 'handle', second);
end

function testMatricesWithoutFullStorage()
    for X = {eye(300), 1:5, eye(3, 'single')}
        assertEqual(probe('mirror', 'X', {X{1}}), {full(X{1})});
    end
    assertEqual(probe('mirror', 'X', struct('z', eye(300) * (1 + 2i))), struct('z', [300 600]));
    assertEqual(probe('conjugate', 'X', eye(300) * 1i), full(eye(300)) * -1i);
end

function testOversizedValuesAreRefusedUnread()
    id = 'lumex:probe:mirror:badClass';
    assertError(@() probe('mirror', 'X', cell(1, 1e6)), id, 'oversized cell');
    assertError(@() probe('mirror', 'X', repmat({cell(1, 900)}, 1, 900)), id, 'oversized cell');
    assertError(@() probe('mirror', 'X', blanks(2^20 + 1)), id, 'oversized char');
    assertError(@() probe('mirror', 'X', sparse(2^46, 4)), id, 'sparse');
end
