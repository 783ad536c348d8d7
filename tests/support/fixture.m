function values = fixture(name, file)
%FIXTURE A matrix that a peer computed, from fixtures/peers.txt; generate.py there defines it.
%   fixture(name, file) reads another file of that folder, whose first line names its generator.

    if nargin < 2
        file = 'peers.txt';
    end
    tests = fileparts(fileparts(mfilename('fullpath')));
    text = fileread(fullfile(tests, 'fixtures', file));
    block = regexp(text, ['\[' name '\]([^\[]*)'], 'tokens', 'once');
    numbers = sscanf(block{1}, '%f');
    values = reshape(numbers(3:end), numbers(2), numbers(1))';
end
