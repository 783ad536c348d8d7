function C = referenceCtf(optics, kx, ky)
%REFERENCECTF The contrast transfer function from its polar formula, at frequencies in 1/angstrom.

    volts = 1000 * optics.voltage;
    lambda = 12.2643247 / sqrt(volts * (1 + 0.978466e-6 * volts));
    s2 = kx.^2 + ky.^2;
    azimuth = atan2(ky + 0 * kx, kx + 0 * ky) - optics.defocusAngle * pi / 180;
    defocus = optics.defocusU * cos(azimuth).^2 + optics.defocusV * sin(azimuth).^2;
    phase = pi * lambda * defocus .* s2 - pi / 2 * 1e7 * optics.cs * lambda^3 * s2.^2;
    if isfield(optics, 'phaseShift')
        phase = phase + optics.phaseShift * pi / 180;
    end
    w = optics.amplitudeContrast;
    C = sqrt(1 - w^2) * sin(phase) + w * cos(phase);
end
