% Lumex: fast imaging on the CPU and on NVIDIA GPUs
%
% Toolbox
%   lumex.about                 - Report the version, what was found and what is missing.
%   lumex.demo                  - Run each domain's main job on simulated data.
%   lumex.devices               - List the NVIDIA GPUs.
%   lumex.lastRun               - Where the last computation ran, and how long it took.
%   lumex.release               - Free everything that Lumex keeps between calls.
%
% Recursive filters
%   lumex.csdd.gaussian         - Gaussian smoothing and derivatives, at one cost for any sigma.
%   lumex.csdd.laplacian        - Laplacian of Gaussian, at one cost for any sigma.
%   lumex.csdd.coefficients     - The 16 coefficients of a recursive Gaussian filter.
%   lumex.csdd.recursiveFilter  - Apply 16-coefficient recursive filters along rows and columns.
%
% Centre-surround distribution distance (CSDD) regions
%   lumex.csdd.detect           - Find regions whose values differ from those around them.
%   lumex.csdd.score            - CSDD score of every pixel at given scales.
%   lumex.csdd.show             - Draw an image with its regions.
%   dericheCSDEMD               - Unscaled CSDD score, by the legacy call.
%
% Options are name-value pairs, in any letter case. Every computing function takes 'Device':
% 'auto' (default), 'cpu', 'gpu' or a GPU's number. The manual is in the docs folder.
