function yes = isOctave()
yes = exist('OCTAVE_VERSION', 'builtin') ~= 0;
end
