function counts = poissonImage(expected, rowCount, columnCount)
%POISSONIMAGE A uint16 cube whose pixels are independent Poisson draws of one expected decay.

    counts = zeros(rowCount * columnCount, numel(expected), 'uint16');
    for k = find(expected(:)' > 0)
        mu = expected(k);
        values = max(0, floor(mu - 8 * sqrt(mu))):ceil(mu + 8 * sqrt(mu) + 12);
        cumulative = cumsum(exp(values * log(mu) - mu - gammaln(values + 1)));
        [~, drawn] = histc(rand(size(counts, 1), 1), [0, cumulative(1:end - 1), Inf]); %#ok<HISTC>
        counts(:, k) = values(drawn);
    end
    counts = reshape(counts, rowCount, columnCount, []);
end
