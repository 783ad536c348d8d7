function eulers = mixedEulers()
%MIXEDEULERS Seven orientations: two couples that are half a turn apart, and three that are alone.

    eulers = [30 40 50; 200 115 -75; 10 0 20; 30 40 230; 311 170 4; 200 115 105; 77 91 333];
end
