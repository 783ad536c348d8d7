% Find the CSDD regions of an image file and draw them.

addpath(fileparts(fileparts(mfilename('fullpath'))));

% Three plain discs on a checkerboard; the middle one has the checkerboard's mean.
% To use a photograph of your own, replace this block with its name: file = 'photo.png';
[x, y] = meshgrid(1:320, 1:160);
scene = uint8(68 + 120 * mod(x + y, 2));
scene(hypot(x - 60, y - 80) <= 12) = 190;
scene(hypot(x - 150, y - 80) <= 18) = 128;
scene(hypot(x - 250, y - 80) <= 24) = 66;
file = [tempname() '.png'];
imwrite(scene, file);

I = imread(file);
[frames, scores] = lumex.csdd.detect(I, 'Threshold', 40);
last = lumex.lastRun();
fprintf('%d regions in %.3f s on the %s\n', numel(scores), last.seconds, upper(last.device));

figure();
lumex.csdd.show(I, frames, 'LineWidth', 2);
title('CSDD regions');
