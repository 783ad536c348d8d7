function bounds = cramerRao(model, parameters)
%CRAMERRAO The least standard deviation of each parameter, for counts that are Poisson(model(p)).

    mu = model(parameters);
    slopes = zeros(numel(mu), numel(parameters));
    scales = max(abs(parameters), 0.01);
    for k = 1:numel(parameters)
        step = 1e-5 * scales .* (1:numel(parameters) == k);
        slopes(:, k) = (model(parameters + step) - model(parameters - step)) / 2e-5;
    end
    bounds = scales .* sqrt(diag(inv(slopes' * (slopes ./ mu))))';
end
