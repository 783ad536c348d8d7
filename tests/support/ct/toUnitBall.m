function M = toUnitBall(row)
%TOUNITBALL The matrix that takes an ellipsoid, once centred, to the unit ball.

    R = rotationAbout(3, row(10)) * rotationAbout(2, row(9)) * rotationAbout(1, row(8));
    M = R' ./ row(5:7)';
end
