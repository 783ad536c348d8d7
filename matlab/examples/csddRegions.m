% Find the CSDD regions of an image file and draw them.
% Set FILE to a photograph of your own; as it stands, the script writes a simulated one first.

addpath(fileparts(fileparts(mfilename('fullpath'))));

file = fullfile(tempdir(), 'lumex-discs.png');
imwrite(lumex.internal.csddScene(), file);

I = imread(file);
[frames, scores] = lumex.csdd.detect(I, 'Threshold', 30);
last = lumex.lastRun();
fprintf('%d regions in %.3f s on the %s\n', numel(scores), last.seconds, last.device);

figure();
lumex.csdd.show(I, frames);
title('CSDD regions');
