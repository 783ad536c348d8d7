function d = decays(varargin)
%DECAYS Make a data set from an array of photon counts.
%   D = lumex.flim.decays(COUNTS, BINWIDTH, FREQUENCY) checks its arguments and returns the
%   struct that the other functions take:
%
%     D.counts     rows x columns x bins, of any real class; a vector is one decay.
%                  At most 65536 bins. Bin k, counted from 0, is at t = k BINWIDTH
%     D.binWidth   in ns
%     D.frequency  the laser's repetition rate in MHz
%
%   D = lumex.flim.decays(COUNTS, BINWIDTH) leaves the frequency unknown (NaN). A function that
%   needs it then says so.
%
%   The window, bins * BINWIDTH, need not equal the laser's period, 1000 / FREQUENCY. You may add
%   fields of your own to D; the functions that return a changed data set keep them.
%
%   Example:
%     t = (0:255) * 12.5 / 256;
%     d = lumex.flim.decays(1000 * exp(-t / 2.5), 12.5 / 256, 80);
%     r = lumex.flim.fit(d);
%     disp(r.tau)   % 2.5
%
%   See also lumex.flim.read, lumex.flim.count, lumex.flim.simulate.

lumex.internal.call('flim', 'lumex.flim.decays', varargin, ...
                    {'counts', 'binWidth', 'frequency'}, {}, 2);
given = lumex.internal.checkArguments('flim', 'lumex.flim.decays', varargin, ...
                                      {'counts', 'binWidth', 'frequency'}, {}, 2);
d = struct('counts', given.counts, 'binWidth', double(given.binWidth), 'frequency', NaN);
if isfield(given, 'frequency')
    d.frequency = double(given.frequency);
end
end
