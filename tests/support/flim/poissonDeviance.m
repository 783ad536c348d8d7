function deviance = poissonDeviance(counts, expected)
%POISSONDEVIANCE Twice the sum of mu - y + y*log(y/mu), where 0*log(0) is 0.

    y = double(counts(:));
    mu = expected(:);
    seen = y > 0;
    deviance = 2 * (sum(mu - y) + sum(y(seen) .* log(y(seen) ./ mu(seen))));
end
