function e = randomEllipsoids(count, radius)
%RANDOMELLIPSOIDS A table of turned, unequal ellipsoids of either sign, about as large as radius.

    e = [randn(count, 1), radius * (rand(count, 3) - 0.5), ...
         radius * (0.05 + 0.6 * rand(count, 3)), 720 * rand(count, 3) - 360];
end
