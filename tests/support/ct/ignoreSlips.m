function ignoreSlips()
%IGNORESLIPS Silence the warnings about odd scans, for a case that makes them on purpose.

    warning('off', 'lumex:ct:geometry:radians');
    warning('off', 'lumex:ct:geometry:shortSdd');
    warning('off', 'lumex:ct:fdk:notCircular');
    for name = {'fdk', 'reconstruct', 'project', 'backproject'}
        warning('off', ['lumex:ct:' name{1} ':misplacedGrid']);
    end
end
