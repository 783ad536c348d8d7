classdef Operator < handle
    %OPERATOR The measurement operator of an observation, planned once for a solver's many calls.
    %   OP = lumex.radio.Operator(UVW, FREQUENCY, IMAGESIZE, PIXELSIZE) plans the transform A from
    %   real images to visibilities, and keeps the plan on its device. UVW is rows x 3, in metres;
    %   FREQUENCY has one value for each channel, in Hz; IMAGESIZE is N or [NX NY]; PIXELSIZE is one
    %   size or [DX DY], in radians.
    %
    %   OP = lumex.radio.Operator(..., NAME, VALUE) sets options.
    %
    %   VIS = OP.forward(IMG)  A IMG, rows x channels, as lumex.radio.predict gives it
    %   IMG = OP.adjoint(VIS)  A' VIS, real and NX x NY: neither weighted nor divided by anything
    %   IMG = OP.normal(IMG)   A' W A IMG, in the shape of IMG; the visibilities stay on the device
    %   N = OP.norm()          the spectral norm of sqrt(W) A. N^2 is the largest eigenvalue of
    %                          normal, so 1 / N^2 is a safe gradient step. It takes 'Tolerance'
    %                          (relative; default 1e-4) and 'Iterations' (default 200, at most
    %                          10,000), and warns lumex:radio:notConverged if those do not suffice
    %   delete(OP)             frees its memory at once, as does clearing the last copy of OP
    %
    %   IMG is NX x NY or a vector of that many pixels, and VIS rows x channels or a vector of that
    %   many samples. Results have the operator's precision, whatever the class of the input.
    %   With u, v, w, l, m and n as in lumex.radio.predict:
    %
    %     phase = 2 pi (u l + v m + w (n - 1))
    %     forward:  VIS = sum over pixels of IMG exp(+i phase)
    %     adjoint:  IMG = sum over samples of real(VIS exp(-i phase))
    %
    %   Options:
    %     'Weights'    W, for normal and norm only: rows x channels, rows x 1 or one number; default
    %                  1. A negative weight counts as 0
    %     'Epsilon'    the most relative L2 error against the sums above: up to 0.1, from 1e-5 in
    %                  single (its default) or from 1e-12 in double (default 1e-9). Larger is
    %                  faster. lumex.radio.dirty says when rounding sets the limit
    %     'Centre'     [L0 M0], the direction cosines of the centre pixel; default [0 0]
    %     'Factor'     'none' (default), 'n' or '1/n': multiplies each pixel, in both directions
    %     'Device'     'auto' (default), 'cpu', 'gpu', or a GPU's number; fixed for the operator's
    %                  life. A GPU needs cuFFT
    %     'Precision'  'double' (default) or 'single'
    %     'Progress'   false silences the progress reports of its long calls
    %
    %   The properties imageSize, visibilitySize, pixelSize, epsilon, precision, device and plan
    %   (the kernel's support, the grid's size and the number of w-planes) can only be read.
    %   OP is a handle: its copies are the same operator. The use of a deleted one is the error
    %   staleHandle. So is that of one loaded from a file; Octave cannot save it as an object.
    %
    %   The CPU and the GPU each keep within 'Epsilon', so by default they agree within 2e-5
    %   (single) or 2e-9 (double).
    %
    %   Example:
    %     uvw = 1800 * (rand(2000, 3) - 0.5);
    %     op = lumex.radio.Operator(uvw, 150e6, [48 32], 1e-3, 'Epsilon', 1e-4);
    %     sky = zeros(48, 32);
    %     sky(30, 10) = 2;
    %     backProjected = op.adjoint(op.forward(sky));
    %     step = 1 / op.norm()^2;
    %     x = zeros(48, 32);
    %     for k = 1:50   % non-negative least squares
    %         x = max(x - step * (op.normal(x) - backProjected), 0);
    %     end
    %     disp(x(30, 10))   % about 2
    %
    %   See also lumex.radio.predict, lumex.radio.dirty, lumex.radio.weights,
    %   lumex.radio.baspOperator.

    properties (SetAccess = private)
        imageSize
        visibilitySize
        pixelSize
        epsilon
        precision
        device
        plan
    end

    % Transient and public for the same reasons as in lumex.flim.Stream.
    properties (Transient, Hidden)
        id = uint64(0)
        progress = true
    end

    methods
        function op = Operator(varargin)
            positional = {'uvw', 'frequency', 'imageSize', 'pixelSize'};
            options = {'Weights', 'Epsilon', 'Centre', 'Factor', 'Device', 'Precision', 'Progress'};
            [op.id, op.progress, op.device, facts] = lumex.internal.openHandle( ...
                'lumex.radio.Operator', varargin, positional, options);
            for field = fieldnames(facts)'
                op.(field{1}) = facts.(field{1});
            end
        end

        function vis = forward(op, varargin)
            %FORWARD The visibilities of an image.
            vis = lumex.internal.radio.applyOperator(op, 'forward', 'img', varargin);
        end

        function img = adjoint(op, varargin)
            %ADJOINT The real image of visibilities, without weights or scaling.
            img = lumex.internal.radio.applyOperator(op, 'adjoint', 'vis', varargin);
        end

        function img = normal(op, varargin)
            %NORMAL The adjoint of the weighted visibilities of an image.
            img = lumex.internal.radio.applyOperator(op, 'normal', 'img', varargin);
        end

        function n = norm(op, varargin)
            %NORM The spectral norm of the weighted operator.
            n = lumex.internal.callMethod(op, 'lumex.radio.Operator.norm', varargin, {}, ...
                                          {'Tolerance', 'Iterations'});
        end

        function delete(op)
            %DELETE Free the operator's memory.
            % The host also calls this after a constructor that failed, and Octave a second time.
            if op.id ~= 0
                % Not through callMethod: MATLAB's isvalid is already false here.
                lumex.internal.call('radio', 'lumex.radio.Operator.delete', {op.id}, ...
                                    {'handle'}, {});
                op.id = uint64(0);
            end
        end
    end
end
