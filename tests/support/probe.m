function varargout = probe(varargin)
%PROBE Call the test-only MEX file built from crates/probe, without its first output.

    [~, varargout{1:nargout}] = probeMex(varargin{:});
end
