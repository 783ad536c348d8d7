function runTests(pattern)
%RUNTESTS Run the Lumex test suite on the CPU and on every GPU.
%   runTests() runs everything, and ends in an error if anything failed.
%   runTests(pattern) runs the cases whose name matches a regular expression.
%   Names read file/case[device], as in csdd/testGaussian/testEveryOrder[gpu1].
%
%   A test file is any test*.m below this folder, and returns localfunctions.
%   Its local functions named test* are the cases. A case that takes an argument
%   runs once per device, and is given 'cpu' or a GPU's number.
%
%   Every case starts from the same random seed, and what it does to the warning
%   states and the LUMEX_ environment variables is undone. Cases that need real
%   files look for them in the folder that LUMEX_DATA names.

    if nargin < 1
        pattern = '.';
    end
    root = fileparts(mfilename('fullpath'));
    addpath(fullfile(fileparts(root), 'matlab'), genpath(fullfile(root, 'support')));
    gpuCount = numel(lumex.devices());

    results = struct('name', {}, 'outcome', {}, 'detail', {});
    for folder = strsplit(genpath(root), pathsep)
        if ~isempty(folder{1})
            results = [results, runFolder(root, folder{1}, pattern, gpuCount)]; %#ok<AGROW>
        end
    end
    if isempty(results)
        error('lumex:tests:runTests:noMatch', 'No test matches ''%s''.', pattern);
    end
    summarise(results);
end

function results = runFolder(root, folder, pattern, gpuCount)
    results = struct('name', {}, 'outcome', {}, 'detail', {});
    files = dir(fullfile(folder, 'test*.m'));
    if isempty(files)
        return
    end
    % One folder at a time is on the path, so that two domains may use the same file name.
    if ~any(strcmp(folder, strsplit(path, pathsep)))
        addpath(folder);
        leave = onCleanup(@() rmpath(folder));
    end
    for k = 1:numel(files)
        [~, file] = fileparts(files(k).name);
        location = fullfile(folder, file);
        label = strrep(location(numel(root) + 2:end), filesep, '/');
        cases = casesOf(file, label, gpuCount);
        for c = 1:size(cases, 1)
            if ~isempty(regexp(cases{c, 1}, pattern, 'once', 'emptymatch'))
                results(end + 1) = runCase(cases{c, :}); %#ok<AGROW>
            end
        end
    end
end

function cases = casesOf(file, label, gpuCount)
% One row for each run: its name, the function and the function's arguments.
    try
        bodies = feval(file);
    catch failure
        cases = {label, @rethrow, {failure}};
        return
    end
    cases = cell(0, 3);
    for k = 1:numel(bodies)
        body = bodies{k};
        if ~strncmp(func2str(body), 'test', 4)
            continue
        end
        name = [label '/' func2str(body)];
        if nargin(body) == 0
            cases(end + 1, :) = {name, body, {}}; %#ok<AGROW>
            continue
        end
        cases(end + 1, :) = {[name '[cpu]'], body, {'cpu'}}; %#ok<AGROW>
        for gpu = 1:gpuCount
            cases(end + 1, :) = {sprintf('%s[gpu%d]', name, gpu), body, {gpu}}; %#ok<AGROW>
        end
        if gpuCount == 0
            cases(end + 1, :) = {[name '[gpu]'], @skip, {'no GPU'}}; %#ok<AGROW>
        end
    end
end

function result = runCase(name, body, inputs)
    variables = {'LUMEX_DATA', 'LUMEX_DEVICE', 'LUMEX_GPU_MEMORY', 'LUMEX_THREADS'};
    values = cellfun(@getenv, variables, 'UniformOutput', false);
    warnings = warning();
    rng(1);

    result = struct('name', name, 'outcome', 'passed', 'detail', '');
    started = tic;
    try
        body(inputs{:});
        fprintf('ok    %s (%.2f s)\n', name, toc(started));
    catch failure
        if strcmp(failure.identifier, 'lumex:tests:skip')
            result.outcome = 'skipped';
            result.detail = failure.message;
            fprintf('skip  %s: %s\n', name, result.detail);
        else
            result.outcome = 'failed';
            result.detail = describe(failure);
            fprintf('FAIL  %s\n%s', name, result.detail);
        end
    end

    cellfun(@setenv, variables, values);
    warning('on', 'all');
    warning(warnings);
end

function text = describe(failure)
    text = sprintf('      %s\n', strtrim([failure.message ' ' failure.identifier]));
    for frame = reshape(failure.stack, 1, [])
        [~, file, extension] = fileparts(frame.file);
        if ~strcmp(file, mfilename) && frame.line > 0
            text = sprintf('%s      at %s%s:%d\n', text, file, extension, frame.line);
        end
    end
end

function summarise(results)
    failed = results(strcmp({results.outcome}, 'failed'));
    skipped = results(strcmp({results.outcome}, 'skipped'));
    fprintf('\n');
    for k = 1:numel(failed)
        fprintf('FAIL  %s\n%s', failed(k).name, failed(k).detail);
    end
    reasons = unique({skipped.detail});
    for k = 1:numel(reasons)
        fprintf('skipped %d: %s\n', sum(strcmp({skipped.detail}, reasons{k})), reasons{k});
    end
    passedCount = numel(results) - numel(failed) - numel(skipped);
    fprintf('%d passed, %d failed, %d skipped\n', passedCount, numel(failed), numel(skipped));
    if ~isempty(failed)
        error('lumex:tests:runTests:failed', '%d of %d tests failed.', ...
            numel(failed), numel(results));
    end
end
