function text = asText(name, value)
% A row of characters, from that or from a string.
if isstring(value) && isscalar(value)
    value = char(value);
end
if ~ischar(value) || ~isrow(value) || isempty(value) || any(value == 0)
    glbeam.internal.refuse('%s must be text', name);
end
text = value;
end
