classdef Stream < handle
    %STREAM Count photons while a digitiser's samples arrive.
    %   S = lumex.flim.Stream([PERPIXEL COLUMNS ROWS], 'Thresholds', T, 'BinWidth', DT, ...) makes
    %   a counter for frames of that size. It keeps decays, not samples. Each frame equals
    %   lumex.flim.count of its samples, however they were cut into chunks.
    %
    %   S = lumex.flim.Stream(..., NAME, VALUE) sets options.
    %
    %   S.push(CHUNK)     counts the next samples: int16 or uint16, the same throughout, of any
    %                     length and shape. At most 1024 frames wait; a chunk that would
    %                     complete more is an error, and is not taken
    %   S.framesReady     the number of complete frames that wait
    %   S.samplesPending  the number of samples of the unfinished frame
    %   S.device          'cpu' or 'gpu', where it counts
    %   D = S.frame()     takes the oldest complete frame, as a data set
    %   R = S.images(NAME, VALUE)  takes it as lumex.flim.images would return it, with the options
    %                     'Align', 'Bin', 'MinPhotons', 'Reference', 'ReferenceLifetime',
    %                     'Encoding' and 'Precision' of that function
    %   S.reset()         drops the waiting frames and the unfinished one
    %   delete(S)         frees its memory at once, as does clearing the last copy of S
    %
    %   Asking for a frame before one is complete is the error incompleteFrame, and loses nothing.
    %   After a push that was interrupted, the next is the error lostSamples until S.reset().
    %   S is a handle: its copies are the same stream. The use of a deleted one is the error
    %   staleHandle. So is that of one loaded from a file; Octave cannot save it as an object.
    %
    %   Options:
    %     'Thresholds', 'BinWidth', 'Frequency', 'Fold', 'Polarity'  as for lumex.flim.count
    %     'Device'    'auto' (default), 'cpu', 'gpu', or a GPU's number; fixed for the stream's life
    %     'Progress'  false silences the progress reports of its long calls
    %
    %   Example:
    %     samples = lumex.flim.simulateWaveform(2.5 * ones(6, 16), 100);
    %     s = lumex.flim.Stream([25000 16 6], 'Thresholds', [600 1800 3000], 'BinWidth', 0.2, ...
    %                           'Frequency', 80);
    %     for first = 1:65536:numel(samples)
    %         s.push(samples(first:min(first + 65535, end)));
    %     end
    %     r = s.images('Bin', 3);
    %     disp(median(r.tauPhase(:)))   % about 2.5
    %
    %   See also lumex.flim.count, lumex.flim.images.

    properties (SetAccess = private)
        device
    end

    properties (Dependent, SetAccess = private)
        framesReady
        samplesPending
    end

    % Transient, so that a loaded copy can neither use the stream nor delete it. Neither is private:
    % after "clear functions", Octave denies a living object its own private members.
    properties (Transient, Hidden)
        id = uint64(0)
        progress = true
    end

    methods
        function s = Stream(varargin)
            options = {'Thresholds', 'BinWidth', 'Frequency', 'Fold', 'Polarity', 'Device', ...
                       'Progress'};
            [s.id, s.progress, s.device] = lumex.internal.openHandle('lumex.flim.Stream', ...
                                                                     varargin, {'Size'}, options);
        end

        function push(s, varargin)
            %PUSH Count the next samples.
            % A push must keep up with the digitiser, so a well-formed one is not checked twice.
            if nargin == 2 && (lumex.internal.isOctave() || isvalid(s)) && s.id ~= 0
                lumex.internal.call('flim', 'lumex.flim.Stream.push', ...
                                    {s.id, varargin{1}, s.progress}, ...
                                    {'handle', 'chunk', 'Progress'}, {});
            else
                lumex.internal.callMethod(s, 'lumex.flim.Stream.push', varargin, {'chunk'}, {});
            end
        end

        function d = frame(s, varargin)
            %FRAME Take the oldest complete frame, as a data set.
            d = lumex.internal.callMethod(s, 'lumex.flim.Stream.frame', varargin, {}, {});
        end

        function r = images(s, varargin)
            %IMAGES Take the oldest complete frame, as intensity, phasor and lifetime images.
            r = lumex.internal.callMethod(s, 'lumex.flim.Stream.images', varargin, {}, ...
                                          {'Align', 'Bin', 'MinPhotons', 'Reference', ...
                                           'ReferenceLifetime', 'Encoding', 'Precision'});
        end

        function reset(s, varargin)
            %RESET Drop the waiting frames and the unfinished one.
            lumex.internal.callMethod(s, 'lumex.flim.Stream.reset', varargin, {}, {});
        end

        function delete(s)
            %DELETE Free the stream's memory.
            % The host also calls this after a constructor that failed, and Octave a second time.
            if s.id ~= 0
                % Not through callMethod: MATLAB's isvalid is already false here.
                lumex.internal.call('flim', 'lumex.flim.Stream.delete', {s.id}, {'handle'}, {});
                s.id = uint64(0);
            end
        end

        function frames = get.framesReady(s)
            lumex.internal.requireLiving(s, 'lumex.flim.Stream.framesReady');
            [frames, ~] = lumex.internal.callMethod(s, 'lumex.flim.Stream.state', {}, {}, {});
        end

        function samples = get.samplesPending(s)
            lumex.internal.requireLiving(s, 'lumex.flim.Stream.samplesPending');
            [~, samples] = lumex.internal.callMethod(s, 'lumex.flim.Stream.state', {}, {}, {});
        end
    end
end
