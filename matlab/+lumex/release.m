function release(varargin)
%RELEASE Free everything that Lumex keeps between calls.
%   lumex.release() frees the GPU memory, pinned buffers, GPU contexts and threads of every
%   domain that has been used, and lets warnings that are given only once appear again. The
%   next call sets up what it needs, and takes longer for it. The GPU is not reset, so other
%   code's data on it is safe. Objects such as lumex.radio.Operator keep theirs until deleted.
%
%   Example:
%     Y = lumex.csdd.gaussian(rand(512), 4);
%     lumex.release();
%
%   See also lumex.devices, lumex.lastRun.

lumex.internal.checkArguments('core', 'lumex.release', varargin, {}, {});
try
    lumex.internal.callState('release');
catch cause
    error(lumex.internal.publicError(cause, 'core', 'lumex.release', 'release'));
end
end
