function yes = usesGnuplot(parent)
%USESGNUPLOT Whether Octave's gnuplot toolkit draws the figure that holds a graphics object.

yes = lumex.internal.isOctave() && ...
      strcmp(get(ancestor(parent, 'figure'), '__graphics_toolkit__'), 'gnuplot');
end
