function sums = chordSums(e, from, to)
%CHORDSUMS Line integrals of ellipsoids, along rays that start at from and go on through to.

    direction = (to - from) ./ sqrt(sum((to - from).^2, 1));
    sums = zeros(1, size(to, 2));
    for row = e'
        p = toUnitBall(row') * (from - row(2:4));
        d = toUnitBall(row') * direction;
        nearest = -sum(p .* d, 1) ./ sum(d.^2, 1);
        half = sqrt(max(1 - sum((p + nearest .* d).^2, 1), 0) ./ sum(d.^2, 1));
        sums = sums + row(1) * (max(nearest + half, 0) - max(nearest - half, 0));
    end
end
