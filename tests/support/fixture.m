function values = fixture(name)
%FIXTURE A matrix that a peer computed, from fixtures/peers.txt; generate.py there defines it.

    tests = fileparts(fileparts(mfilename('fullpath')));
    text = fileread(fullfile(tests, 'fixtures', 'peers.txt'));
    block = regexp(text, ['\[' name '\]([^\[]*)'], 'tokens', 'once');
    numbers = sscanf(block{1}, '%f');
    values = reshape(numbers(3:end), numbers(2), numbers(1))';
end
