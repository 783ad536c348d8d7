function run = lastRun(varargin)
%LASTRUN Where the last computation ran, and how long it took.
%   RUN = lumex.lastRun() describes the last call that succeeded, among functions that take
%   'Device' and the methods of handles:
%
%     name     the function, such as 'lumex.csdd.detect'
%     device   'cpu' or 'gpu'
%     gpu      the GPU's number in lumex.devices, or 0 on the CPU
%     seconds  wall time of the whole call, copies included
%
%   Before the first such call, name and device are '' and seconds is NaN. Neither "clear all"
%   nor lumex.release erases the record.
%
%   Example:
%     Y = lumex.csdd.gaussian(rand(512), 4);
%     run = lumex.lastRun();
%     fprintf('%s took %.1f ms on the %s\n', run.name, 1000 * run.seconds, run.device);
%
%   See also lumex.devices, lumex.about.

lumex.internal.checkArguments('core', 'lumex.lastRun', varargin, {}, {});
run = lumex.internal.callState('lastRun');
end
