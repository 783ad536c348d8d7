function assertPhasor(g, s, z, tolerance, context)
%ASSERTPHASOR Fail unless g + i*s is z; by default, within what the help promises for g's class.

    if nargin < 4 || isempty(tolerance)
        tolerance = 1e-12 + 2e-6 * isa(g, 'single');
    end
    if nargin < 5
        context = 'phasor';
    end
    assertClose(g, real(z), tolerance, [context ', g']);
    assertClose(s, imag(z), tolerance, [context ', s']);
end
