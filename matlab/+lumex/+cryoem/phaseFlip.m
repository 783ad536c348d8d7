function flipped = phaseFlip(varargin)
%PHASEFLIP Undo the reversals of contrast that the microscope makes.
%   FLIPPED = lumex.cryoem.phaseFlip(IMAGE, OPTICS) takes IMAGE(x, y), or a stack of images that
%   share their OPTICS, of any real class. See lumex.cryoem.ctf for OPTICS.
%
%   FLIPPED = lumex.cryoem.phaseFlip(..., NAME, VALUE) sets options.
%
%     FLIPPED = ifft2(fft2(IMAGE) .* sign(C)),  where C is the CTF, and sign(0) is 1
%
%   Dark protein stays dark, and flipping twice gives IMAGE again. An even side's Nyquist
%   frequency takes the mean of the CTF's phases at its two signs. To search FLIPPED, give
%   'PhaseFlipped', true. IMAGE must be finite, with sides of at most 131072 pixels.
%
%   Options:
%     'Precision'  'single' or 'double'; the default is double for a double IMAGE, else single
%     'Progress'   false silences the progress report of a long call
%
%   Example:
%     optics = struct('pixelSize', 2, 'voltage', 300, 'cs', 2.7, 'amplitudeContrast', 0.07, ...
%                     'defocusU', 15000, 'defocusV', 14000, 'defocusAngle', 30);
%     image = randn(120, 90);
%     twice = lumex.cryoem.phaseFlip(lumex.cryoem.phaseFlip(image, optics), optics);
%     max(abs(twice(:) - image(:)))   % rounding only
%
%   See also lumex.cryoem.ctf, lumex.cryoem.whiten, lumex.cryoem.search.

flipped = lumex.internal.call('cryoem', 'lumex.cryoem.phaseFlip', varargin, ...
    {'image', 'optics'}, {'Precision', 'Progress'});
end
