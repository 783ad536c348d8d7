% From a FLIM file to a lifetime image, a phasor plot and numbers for each cell.

addpath(fileparts(fileparts(mfilename('fullpath'))));

% Three simulated cells. To use your own, replace this block with:
%   d = lumex.flim.read('cells.sdt', 'Frequency', 80);
%   irf = lumex.flim.readIrf('irf.txt');     % or lumex.flim.read('irf.sdt', 'Frequency', 80)
%   labels = imread('cells_labels.png');     % 0 for the ground, k for cell k
[x, y] = meshgrid(1:128, 1:80);
labels = (hypot(x - 26, y - 30) <= 20) + 2 * (hypot(x - 66, y - 52) <= 22) + ...
         3 * (hypot(x - 106, y - 26) <= 18);
lifetimes = [1 1.2 2.1 3];
[d, irf] = lumex.flim.simulate(lifetimes(labels + 1), 300 * (labels > 0), 'Background', 0.01);

% Each pixel borrows its neighbours' photons. A cell's own decay is summed without that.
binned = lumex.flim.bin(d, 3);
[g, s, photons] = lumex.flim.phasor(binned, 'IRF', irf, 'MinPhotons', 100);
pixelFit = lumex.flim.fit(binned, 'IRF', irf, 'Shift', 'fit', 'MinPhotons', 100);
cells = lumex.flim.regionDecays(d, labels);
cellFit = lumex.flim.fit(cells, 'IRF', irf, 'Shift', pixelFit.shift);
spread = lumex.flim.regionStatistics(pixelFit.tau, labels, 'Weights', pixelFit.photons);

fprintf('cell  pixels   photons  tau (ns)   error  SD of pixels  reduced deviance\n');
fprintf('%4d  %6d  %8d  %8.3f  %6.3f  %12.3f  %16.2f\n', [spread.label, spread.pixels, ...
        cellFit.photons, cellFit.tau, cellFit.tauError, spread.sd, cellFit.reducedDeviance]');

figure('Position', [100 100 1100 700]);
subplot(2, 2, 1);
lumex.flim.showLifetime(pixelFit.tau, pixelFit.photons);
subplot(2, 2, 2);
lumex.flim.showPhasor(g, s, 'Weights', photons, 'Frequency', d.frequency);
subplot(2, 1, 2);
lumex.flim.showDecay(cells, cellFit, 'Pixel', [1 1], 'IRF', irf);
title('Cell 1');
