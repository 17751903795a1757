function text = fromUtf8(bytes)
text = '';
if ~isempty(bytes)
    text = native2unicode(reshape(bytes, 1, []), 'UTF-8');
end
end
