% Lumex: fast imaging on the CPU and on NVIDIA GPUs
%
% Toolbox
%   lumex.about                  - Report the version, what was found and what is missing.
%   lumex.demo                   - Run each domain's main job on simulated data.
%   lumex.devices                - List the NVIDIA GPUs.
%   lumex.lastRun                - Where the last computation ran, and how long it took.
%   lumex.release                - Free everything that Lumex keeps between calls.
%
% Recursive filters
%   lumex.csdd.gaussian          - Gaussian smoothing and derivatives, at one cost for any sigma.
%   lumex.csdd.laplacian         - Laplacian of Gaussian, at one cost for any sigma.
%   lumex.csdd.coefficients      - The 16 coefficients of a recursive Gaussian filter.
%   lumex.csdd.recursiveFilter   - Apply 16-coefficient recursive filters along rows and columns.
%
% Centre-surround distribution distance (CSDD) regions
%   lumex.csdd.detect            - Find regions whose values differ from those around them.
%   lumex.csdd.score             - CSDD score of every pixel at given scales.
%   lumex.csdd.show              - Draw an image with its regions.
%   dericheCSDEMD                - Unscaled CSDD score, by the legacy call.
%
% Fluorescence lifetime imaging (FLIM): data sets and files
%   lumex.flim.read              - Read a PicoQuant PTU or a Becker & Hickl SDT file.
%   lumex.flim.readIrf           - Read an instrument response from a text file.
%   lumex.flim.decays            - Make a data set from an array of photon counts.
%   lumex.flim.simulate          - Simulate decays of known lifetimes.
%   lumex.flim.bin               - Sum the decays of neighbouring pixels.
%   lumex.flim.pileUp            - Correct decays for pile-up.
%   lumex.flim.writeTiff         - Write images as a floating-point TIFF file.
%
% FLIM: digitised waveforms
%   lumex.flim.suggestThresholds - Thresholds for counting, from the heights of the peaks.
%   lumex.flim.count             - Count the photons in a digitised waveform into decays.
%   lumex.flim.align             - Move the laser pulse of every image line to the first bin.
%   lumex.flim.images            - Intensity, phasor and lifetime images straight from a waveform.
%   lumex.flim.Stream            - Count photons while a digitiser's samples arrive.
%   lumex.flim.simulateWaveform  - Simulate a detector's digitised waveform.
%
% FLIM: phasors
%   lumex.flim.phasor            - Phasor coordinates of every decay.
%   lumex.flim.medianFilter      - Median filter of phasors that leaves out NaN.
%   lumex.flim.lifetime          - Phase and modulation lifetimes of phasors.
%   lumex.flim.fractions         - Each phasor's share of one of two components.
%   lumex.flim.cursors           - Masks of the pixels whose phasors lie in circles.
%
% FLIM: fits and numbers
%   lumex.flim.fit               - Fit one to three exponentials to every decay.
%   lumex.flim.curve             - The fitted decay of one pixel.
%   lumex.flim.arrivalTime       - Mean delay of each pixel's photons.
%   lumex.flim.fret              - FRET efficiency from the donor's lifetime.
%   lumex.flim.regionDecays      - The summed decay of each labelled region.
%   lumex.flim.regionStatistics  - Statistics of an image in each labelled region.
%
% FLIM: pictures
%   lumex.flim.showLifetime      - Draw a lifetime image whose brightness shows its photons.
%   lumex.flim.showPhasor        - Draw the density of phasors, with the universal semicircle.
%   lumex.flim.showDecay         - Draw a decay on a log scale, with its fit and residuals.
%
% Options are name-value pairs, in any letter case. Functions that can use a GPU take 'Device':
% 'auto' (default), 'cpu', 'gpu' or a GPU's number. The manual is in the docs folder.
