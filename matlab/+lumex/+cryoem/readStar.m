function star = readStar(varargin)
%READSTAR Read the tables of a STAR file, such as RELION's lists of particles and micrographs.
%   STAR = lumex.cryoem.readStar(FILE) has a field for each data_ block, in the file's order, and
%   each block has a column for each label: STAR.particles.rlnDefocusU. A block with no name is
%   STAR.unnamed. A block of label-value pairs is a table of one row.
%
%   A column is double if all its values are numbers, and otherwise a cell column of text. These
%   stay text: quoted values, 00255, whole numbers from 2^53, and RELION's labels that end in
%   Name. Values are as in the file, so RELION's coordinates count from 0. Comments are dropped.
%
%   A name that is not a valid field name, or that repeats, is changed: data_1-a becomes x1_a.
%   Then, or if pairs stand where RELION has a loop or the reverse, a last table STAR.lumexLayout
%   notes how the file had it, for lumex.cryoem.writeStar. RELION's lists need none.
%
%   STAR = lumex.cryoem.readStar(FILE, NAME, VALUE) sets options.
%
%   A row with too few or too many values is an error that names its line. A file may have
%   8 GiB, 100,000 blocks, and 10,000 labels in a block.
%
%   Options:
%     'Progress'  false silences the progress report of a long call
%
%   Example:
%     file = [tempname() '.star'];
%     id = fopen(file, 'w');
%     fprintf(id, 'data_picks\nloop_\n_rlnCoordinateX\n_tomogram\n12.5 00255\n80 00256\n');
%     fclose(id);
%     star = lumex.cryoem.readStar(file);
%     disp(star.picks.rlnCoordinateX')   % 12.5 80
%     disp(star.picks.tomogram{1})       % 00255
%     delete(file);
%
%   See also lumex.cryoem.writeStar, lumex.cryoem.readOptics, lumex.cryoem.readMrc.

[star, joined] = lumex.internal.call('cryoem', 'lumex.cryoem.readStar', varargin, {'file'}, ...
                                     {'Progress'});
for k = 1:numel(joined)
    texts = mat2cell(reshape(joined(k).text, 1, []), 1, joined(k).lengths)';
    texts(joined(k).lengths == 0) = {''};
    star.(joined(k).block).(joined(k).label) = texts;
end
end
