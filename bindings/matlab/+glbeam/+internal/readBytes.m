function bytes = readBytes(file)
[id, closer] = glbeam.internal.openFile(file, 'r'); %#ok<ASGLU>
bytes = fread(id, Inf, '*uint8');
end
