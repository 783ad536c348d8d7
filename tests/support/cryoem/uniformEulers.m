function eulers = uniformEulers(count)
%UNIFORMEULERS Rows [rot tilt psi] of random rotations, all equally likely.

    eulers = [360 * rand(count, 1), acosd(2 * rand(count, 1) - 1), 360 * rand(count, 1)];
end
