function text = replaceEach(text, pattern, replacement)
% Replaces each match of PATTERN by REPLACEMENT(match).
[matches, parts] = regexp(text, pattern, 'match', 'split');
parts(2, :) = [cellfun(replacement, matches, 'UniformOutput', false), {''}];
text = [parts{:}];
end
