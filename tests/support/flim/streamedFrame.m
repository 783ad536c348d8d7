function d = streamedFrame(samples, varargin)
%STREAMEDFRAME Push a frame in two chunks through a lumex.flim.Stream of the further arguments.

    stream = lumex.flim.Stream(varargin{:});
    cut = ceil(numel(samples) / 3);
    stream.push(samples(1:cut));
    stream.push(samples(cut + 1:end));
    d = stream.frame();
end
