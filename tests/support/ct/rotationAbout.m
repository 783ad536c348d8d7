function R = rotationAbout(axis, degrees)
%ROTATIONABOUT The right-handed rotation about axis 1, 2 or 3.

    plane = mod([axis, axis + 1], 3) + 1;
    R = full(eye(3));
    R(plane, plane) = [cosd(degrees), -sind(degrees); sind(degrees), cosd(degrees)];
end
