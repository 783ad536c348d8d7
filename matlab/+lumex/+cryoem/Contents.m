% Lumex: cryo-EM template matching, in angstroms and degrees
%
% Files and jobs
%   lumex.cryoem.pick             - Find a map's particles in every micrograph of a RELION table.
%   lumex.cryoem.readMrc          - Read a micrograph, a stack of images or a map from an MRC file.
%   lumex.cryoem.writeMrc         - Save an image, a stack of images or a map as an MRC2014 file.
%   lumex.cryoem.readStar         - Read the tables of a STAR file.
%   lumex.cryoem.writeStar        - Save tables as a STAR file that RELION reads.
%   lumex.cryoem.readOptics       - The optics and defocus of each row of a RELION table.
%   lumex.cryoem.readGisspaConfig - Read a GisSPA job, for lumex.cryoem.pick.
%   lumex.cryoem.readGisspaList   - Read GisSPA's list of micrographs or of hits.
%   lumex.cryoem.writeGisspaList  - Write micrographs or particles as a list of GisSPA's.
%
% Template matching
%   lumex.cryoem.orientations     - A nearly uniform grid of orientations to search.
%   lumex.cryoem.search           - Match a map to a micrograph, in every orientation and place.
%   lumex.cryoem.mergeShards      - Join the shards of a search.
%   lumex.cryoem.peaks            - List the particles that a search found.
%   lumex.cryoem.threshold        - The score that Gaussian noise exceeds a given number of times.
%   lumex.cryoem.refine           - Improve each particle's orientation, position and defocus.
%   lumex.cryoem.mergeDuplicates  - Keep the best of picks that are close in place and rotation.
%   lumex.cryoem.angularDistance  - The angle between orientations.
%   lumex.cryoem.extract          - Cut a box around each particle out of a micrograph.
%
% Images and templates
%   lumex.cryoem.ctf              - Evaluate a microscope's contrast transfer function.
%   lumex.cryoem.phaseFlip        - Undo the reversals of contrast that the microscope makes.
%   lumex.cryoem.radialPower      - Average the power spectra of images over rings.
%   lumex.cryoem.whiten           - Give an image's noise the same power at every frequency.
%   lumex.cryoem.resample         - Change the pixel size of images or a map.
%   lumex.cryoem.project          - Project a map along any directions, with RELION's conventions.
%   lumex.cryoem.prepare          - The filtered micrograph and templates that a search correlates.
%
% Simulation and pictures
%   lumex.cryoem.simulate         - A micrograph of known particles in Gaussian noise.
%   lumex.cryoem.showPicks        - Draw a micrograph with a circle around each particle.
%   lumex.cryoem.showSurvival     - Draw how many pixels exceed each level, against noise.
%
% Arrays are A(x, y, z), positions count from 1, and angles and the CTF are RELION's. The manual is
% docs/cryoem.md.
