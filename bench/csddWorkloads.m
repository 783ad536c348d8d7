function workloads = csddWorkloads()
%CSDDWORKLOADS Rows of {name, @() input, @(input, device) result} for runBenchmarks.
%   The images are noise, in which no threshold plane can be skipped. One photograph
%   joins them if LUMEX_DATA is set.

    workloads = cell(0, 3);
    for side = [4096 2048]
        for sigma = [2 8 32]
            workloads(end + 1, :) = {
                sprintf('gaussian %d^2 single sigma %d', side, sigma), ...
                @() rand(side, 'single'), ...
                @(X, device) lumex.csdd.gaussian(X, sigma, 'Device', device)}; %#ok<AGROW>
        end
    end
    workloads(end + 1, :) = {
        'csdd score 800x640 sigma 8', @() randi([0 255], 640, 800, 'uint8'), ...
        @(I, device) lumex.csdd.score(I, 8, 'Device', device)};
    workloads(end + 1, :) = {
        'csdd detect 800x640 RGB 13 scales', @() randi([0 255], 640, 800, 3, 'uint8'), ...
        @(I, device) lumex.csdd.detect(I, 'Device', device, 'Progress', false)};
    photograph = fullfile(getenv('LUMEX_DATA'), 'csdd', 'graf', 'img1.png');
    if exist(photograph, 'file')
        workloads(end + 1, :) = {
            'csdd detect graf 800x640 RGB 13 scales', @() imread(photograph), ...
            @(I, device) lumex.csdd.detect(I, 'Device', device, 'Progress', false)};
    end
    gau = lumex.csdd.coefficients(8, 0);
    gau2 = lumex.csdd.coefficients(8, 2);
    workloads(end + 1, :) = {
        'dericheCSDEMD 800x640 sigma 8', @() randi([0 255], 640, 800), ...
        @(I, device) dericheCSDEMD(I, gau, gau2, 'Device', device)};
end
