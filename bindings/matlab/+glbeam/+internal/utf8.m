function bytes = utf8(text)
bytes = reshape(unicode2native(text, 'UTF-8'), 1, []);
end
