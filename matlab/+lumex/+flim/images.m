function r = images(varargin)
%IMAGES Intensity, phasor and lifetime images straight from a digitised waveform.
%   R = lumex.flim.images(SAMPLES, 'Thresholds', T, 'BinWidth', DT, 'Frequency', F) counts the
%   photons of an array or a raw file as lumex.flim.count does, finds each line's time zero, bins
%   the pixels and takes their phasors. On a GPU the pixels' decays stay there.
%
%   R = lumex.flim.images(..., NAME, VALUE) sets options.
%
%   With y(k) a pixel's count in bin k from 0, t0 its line's time zero in ns, w = 2 pi F / 1000,
%   and sums over the bins and over the Bin x Bin pixels around it that lie in the image:
%
%     g + i s = sum(y(k) exp(i w (k DT - t0))) / sum(y(k))
%
%   R has these fields, rows x columns unless stated:
%     intensity      the photons of each pixel, before binning
%     photons        the same after binning
%     g, s           the phasor; negative values are kept
%     tauPhase       s / (w g), in ns
%     tauModulation  sqrt(1 / (g^2 + s^2) - 1) / w, in ns; NaN outside the unit circle
%     timeZero       t0 in ns; rows x 1
%     valid          false where there are too few photons, and g, s and the lifetimes are NaN
%
%   Options:
%     'Thresholds', 'BinWidth', 'Frequency', 'Fold', 'Polarity', 'Size', 'Class', 'Frames'
%                   as for lumex.flim.count, but the frequency is required
%     'Align'       how time zero is found in each line's summed decay. 'edge' (default) is the
%                   pulse's centre as the rising edge shows it, to a fraction of a bin; it hardly
%                   depends on the sample. 'peak' is the first maximum, as in the published
%                   method; it lies later, and shortens lifetimes. 'none' is 0. Or give time zero
%                   in ns: one value, or one for each line
%     'Bin'         the odd side of the square of pixels that is summed; default 3
%     'MinPhotons'  the fewest photons, after binning, of a valid pixel; default 0
%     'Reference'   a dye's data set from lumex.flim.count, aligned by the same method, to
%                   calibrate with. If the lines do not drift, 'Align', 'none' makes that exact,
%                   and then an IRF, of lifetime 0, will do too
%     'ReferenceLifetime'  that dye's lifetime in ns
%     'Encoding'    'float' (default), or 'uint16' for g and s as fix(10000 * value). A negative
%                   value is then stored as 0, and its pixel is not valid
%     'Device'      'auto' (default), 'cpu', 'gpu', or a GPU's number
%     'Precision'   'single' (default) or 'double'
%     'Progress'    false silences the progress report of a long call
%
%   The CPU and the GPU agree exactly in photons, and within 2e-6 (single) or 1e-12 (double) in
%   g and s.
%
%   Example:
%     samples = lumex.flim.simulateWaveform(2.5 * ones(6, 16), 100);
%     r = lumex.flim.images(samples, 'Thresholds', [600 1800 3000], 'BinWidth', 0.2, ...
%                           'Frequency', 80);
%     disp(median(r.tauPhase(:)))   % about 2.5
%
%   See also lumex.flim.count, lumex.flim.Stream, lumex.flim.showLifetime, lumex.flim.showPhasor.

r = lumex.internal.call('flim', 'lumex.flim.images', varargin, {'samples'}, ...
                        {'Thresholds', 'BinWidth', 'Frequency', 'Fold', 'Polarity', 'Size', ...
                         'Class', 'Frames', 'Align', 'Bin', 'MinPhotons', 'Reference', ...
                         'ReferenceLifetime', 'Encoding', 'Device', 'Precision', 'Progress'});
end
