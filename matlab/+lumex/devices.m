function list = devices(varargin)
%DEVICES List the NVIDIA GPUs.
%   LIST = lumex.devices() returns an N x 1 struct array, empty when there is no GPU or no
%   driver. LIST(K) is the GPU that the option 'Device', K chooses.
%
%     name               such as 'NVIDIA H100 80GB HBM3'
%     computeCapability  such as 9.0
%     totalMemory        bytes
%     freeMemory         bytes; lumex.release returns what Lumex keeps between calls
%
%   Example:
%     list = lumex.devices();
%     fprintf('%d GPUs, %.1f GiB free\n', numel(list), sum([list.freeMemory]) / 2^30);
%
%   See also lumex.about, lumex.lastRun, lumex.release.

list = lumex.internal.call('core', 'lumex.devices', varargin, {}, {});
end
