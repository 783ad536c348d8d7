function records = ptuRecords(events, type)
%PTURECORDS Encode events as the T3 records of a PicoQuant record type, with their overflows.
%   Each row of EVENTS is [time channel value], in the order of recording. The time is in sync
%   periods. A photon has a channel from 1 and its delay; a marker has channel 0 and its bits.

    [syncs, channel, value] = deal(events(:, 1), events(:, 2), events(:, 3));
    isMarker = channel == 0;
    if type == hex2dec('00010303')
        [wrap, overflow, mostAtOnce] = deal(2^16, 15 * 2^28, 1);
        words = (channel + 15 * isMarker) * 2^28 + value * 2^16;
    else
        [wrap, overflow, mostAtOnce] = deal(2^10, 127 * 2^25, 1023);
        words = (channel - 1) * 2^25 + value * 2^10;
        words(isMarker) = (64 + value(isMarker)) * 2^25;
        if type == hex2dec('00010304')
            mostAtOnce = 1;
        end
    end
    overflows = diff([0; floor(syncs / wrap)]);
    extra = ceil(overflows / mostAtOnce);
    place = cumsum(extra + 1);
    records = repmat(overflow, sum(extra + 1), 1);
    if mostAtOnce > 1
        records = records + mostAtOnce;
        records(place(extra > 0) - 1) = overflow + 1 + mod(overflows(extra > 0) - 1, mostAtOnce);
    end
    records(place) = words + mod(syncs, wrap);
    records = uint32(records);
end
