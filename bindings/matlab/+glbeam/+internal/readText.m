function text = readText(file)
text = strrep(glbeam.internal.fromUtf8(glbeam.internal.readBytes(file)), char([13 10]), newline);
end
