function assertSearch(r, expected, scores, eulers, offsets, context)
%ASSERTSEARCH Fail unless a search has referenceSearch's maps, and poses that give its scores.

    tolerance = 1e-10;
    if isa(r.score, 'single')
        tolerance = 1e-4;
    end
    assertClose(r.score, expected.score, tolerance, [context ' score']);
    assertClose(r.mean, expected.mean, tolerance, [context ' mean']);
    assertClose(r.sd.^2, expected.sd.^2, 10 * tolerance, [context ' variance']);

    searched = find(~isnan(r.score));
    like = @(values) cast(values, class(r.score));
    [~, orientation] = ismember([r.rot(searched(:)), r.tilt(searched(:)), r.psi(searched(:))], ...
                                like(eulers), 'rows');
    [~, plane] = ismember(r.defocusOffset(searched(:)), like(offsets));
    hypothesis = orientation + size(eulers, 1) * (plane - 1);
    assertClose(scores(searched(:) + numel(r.score) * (hypothesis - 1)), r.score(searched(:)), ...
                tolerance, [context ' score of the pose']);
end
