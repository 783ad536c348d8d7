function gpus = requireGpus()
%REQUIREGPUS The numbers of the GPUs, as a row to loop over; skips the case if there is none.

    gpus = 1:numel(lumex.devices());
    if isempty(gpus)
        skip('no GPU');
    end
end
