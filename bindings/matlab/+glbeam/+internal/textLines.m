function list = textLines(text)
% Those that are not empty.
list = regexp(text, '[^\r\n]+', 'match');
end
