function proj = noiseOnPanel(sides, spacing, g)
%NOISEONPANEL Projections of noise on a centred panel, with as many views as a geometry has.

    panel = lumex.ct.grid(sides, spacing);
    proj = struct('data', randn([panel.size, numel(g.angles)]), 'spacing', [panel.spacing 1], ...
        'origin', [panel.origin 0]);
end
