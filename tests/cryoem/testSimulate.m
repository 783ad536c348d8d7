function tests = testSimulate()
%TESTSIMULATE Simulated micrographs. testFindingParticles checks the scores that they promise.
    tests = localfunctions;
end

function [micrograph, truth] = simulated(varargin)
    [micrograph, truth] = lumex.cryoem.simulate(blobMap(16), someOptics(), [101 70], varargin{:});
end

function p = particle(x, y)
    p = struct('x', x, 'y', y, 'rot', 30, 'tilt', 70, 'psi', 200, 'defocusOffset', 900);
end

function testAParticleIsItsProjectionThroughTheCtf()
% The second lies between pixels, and its spread leaves the micrograph without wrapping round.
    map = blobMap(33);
    projection = lumex.cryoem.project(map, [30 70 200], 'Device', 'cpu');
    border = [projection(:, [1 end]); projection([1 end], 2:end - 1)'];
    projection = projection - mean(border(:));
    [kx, ky] = imageFrequencies([301 255], 2);
    transfer = -referenceCtf(someOptics('defocusU', 15900, 'defocusV', 14900), kx, ky);
    noise = lumex.cryoem.simulate(map, someOptics(), [121 90], 'Particles', 0);
    for centre = [60 41; 4.25 86.5]'
        shift = exp(-4i * pi * (kx * (centre(1) - 17) + ky * (centre(2) - 17)));
        expected = real(ifft2(fft2(projection, 301, 255) .* transfer .* shift));
        expected = expected(1:121, 1:90);
        p = particle(centre(1), centre(2));
        signal = lumex.cryoem.simulate(map, someOptics(), [121 90], 'Particles', p) - noise;
        assertClose(signal / norm(signal(:)), expected / norm(expected(:)), 3e-4);
    end
end

function testContrastAndScoreScaleTheSignal()
    noise = simulated('Particles', 0);
    signal = simulated('Particles', 2) - noise;
    assertClose(simulated('Particles', 2, 'Score', 36, 'Contrast', 'light'), ...
                noise - 3 * signal, 1e-9);
    [first, truth] = simulated('Particles', 2, 'Score', [12 0]);
    assertEqual([truth.score, truth.z], [12 12; 0 0]);
    assertClose(first + simulated('Particles', 2, 'Score', [0 12]), 2 * noise + signal, 1e-9);
end

function testBoxesAreInsideAndApart()
    for trial = 1:12
        [box, sides] = deal(7 + randi(2), 9 + randi(50, 1, 2));
        count = ceil(prod(floor(sides / box)) * min(1, 1.5 * rand()));
        [~, p] = lumex.cryoem.simulate(blobMap(box), someOptics('pixelSize', 8), sides, ...
                                       'Particles', count, 'Seed', trial);
        corners = [p.x, p.y] - floor(box / 2);
        assertEqual(size(corners), [count 2]);
        assert(all(all(corners == round(corners) & corners >= 1 & corners + box - 1 <= sides)));
        assertEqual(max(abs(p.x - p.x'), abs(p.y - p.y')) < box, eye(count) == 1);
    end
end

function testPosesAreDrawnAsAsked()
    eulers = uniformEulers(3);
    [micrograph, p] = simulated('Particles', 24, 'Orientations', eulers, ...
                                'DefocusOffsets', [-50 70]);
    assertEqual(unique([p.rot, p.tilt, p.psi], 'rows'), sortrows(eulers));
    assertEqual(unique(p.defocusOffset), [-50; 70]);
    assertEqual(simulated('Particles', p), micrograph);

    [~, p] = lumex.cryoem.simulate(blobMap(8), someOptics('pixelSize', 8), 160, 'Particles', 400);
    uniform = sort([p.rot / 360, (1 + cosd(p.tilt)) / 2, p.psi / 360]);
    assertClose(uniform, repmat((0.5:400)' / 400, 1, 3), 0.09);
end

function testNoiseIsGaussianWithTheGivenPower()
    noise = @(varargin) lumex.cryoem.simulate(ones(4, 4, 4), someOptics(), [301 200], ...
                                              'Particles', 0, varargin{:});
    white = noise();
    assertClose(mean(white(:).^(1:4)), [0 1 0 3], 0.1);
    correlation = real(ifft2(abs(fft2(white)).^2)) / numel(white);
    assert(max(abs(correlation(2:end))) < 0.025);
    table = [0 90; 0.1 10; 0.4 1];
    [~, ~, s] = imageFrequencies([301 200], 2);
    expected = real(ifft2(fft2(white) .* sqrt(interp1(table(:, 1), table(:, 2), s))));
    assertClose(noise('NoisePower', table), expected, 1e-9);
end

function testTheSeedAloneDecides()
    states = {rand('state'), randn('state')}; %#ok<RAND>
    run = @(seed) lumex.cryoem.simulate(single(blobMap(16)), someOptics(), [300 200], ...
                                        'Seed', seed, 'NoisePower', [0 9; 0.3 1]);
    first = run(5);
    assertEqual(class(first), 'single');
    assertEqual({rand('state'), randn('state')}, states); %#ok<RAND>
    for threads = {'1', '3'}
        setenv('LUMEX_THREADS', threads{1});
        assertEqual(run(5), first);
    end
    assert(mean(mean(ismember(run(6), first))) < 0.01);
end

function testRefusals()
    prefix = 'lumex:cryoem:simulate:';
    assertRefusals(@simulated, prefix, {
        'Particles', 25, 'badValue'
        'Particles', Inf, 'badValue'
        'Particles', -1, 'badValue'
        'Particles', particle(102, 5), 'badValue'
        'Particles', rmfield(particle(5, 5), 'psi'), 'missingField'
        'Orientations', zeros(0, 3), 'badSize'
        'DefocusOffsets', [], 'badSize'
        'DefocusOffsets', [0 Inf], 'badValue'
        'Score', [1 2], 'badSize'
        'Score', NaN, 'badValue'
        'Seed', 0.5, 'badValue'
        'Contrast', 'grey', 'badValue'});
    assertError(@() simulated('Particles', particle(5, 5), 'DefocusOffsets', 0), ...
                [prefix 'badValue'], 'Particles');
    assertError(@() simulated('NoisePower', [0 1e100], 'Precision', 'single'), ...
                [prefix 'badValue'], 'NoisePower');
    simulate = @(map, sides) lumex.cryoem.simulate(map, someOptics(), sides);
    assertError(@() simulate(zeros(8, 8, 8), 40), [prefix 'badValue'], 'map');
    assertError(@() simulate(blobMap(8), [7 40]), [prefix 'badValue'], 'at most 0');
    assertError(@() simulate(blobMap(8), [0 40]), [prefix 'badValue'], 'size');
    assertError(@() simulate(blobMap(8), 1e5), [prefix 'tooLarge'], 'size');
end
