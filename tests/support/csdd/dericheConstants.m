function [L, W, A, B] = dericheConstants(poles)
%DERICHECONSTANTS The fit h(t) = sum of (A cos(W t) + B sin(W t)) exp(-L t), t = n / sigma >= 0.
%   Columns are the terms; the rows of A and B are the orders 0, 1 and 2.
%   The four-pole set is that of Farneback and Westin, which ITK uses.

    if poles == 4
        L = [1.3932, 1.3732];
        W = [0.6681, 2.0787];
        A = [1.3530, -0.3531; -0.6724, 0.6724; -1.3563, 0.3446];
        B = [1.8151, 0.0902; -3.4327, 0.6100; 5.2318, -2.2355];
    else
        L = [1.8535, 1.8431, 1.7970];
        W = [0.5489, 1.6727, 2.9322];
        A = [2.205702, -1.249813, 0.044103
             -2.121525, 2.386314, -0.264789
             -0.381519, -1.047189, 0.428470];
        B = [3.587848, 0.048195, -0.063367
             -7.857691, 2.002995, -0.016164
             15.729590, -7.683026, 0.805254];
    end
end
