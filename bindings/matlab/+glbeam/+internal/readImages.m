function values = readImages(file, hasVectors)
% The program's .npy file, as (part, x, y, z, image).
[id, closer] = glbeam.internal.openFile(file, 'r'); %#ok<ASGLU>
fseek(id, 8, 'bof');
header = fread(id, [1, fread(id, 1, 'uint16')], '*char');
shape = sscanf(regexp(header, '(?<=\()[\d, ]+', 'match', 'once'), '%d,')';
parts = 1 + ~isempty(strfind(header, '<c8')); %#ok<STREMP>
if hasVectors
    parts = shape(end);
    shape(end) = [];
end
values = reshape(fread(id, Inf, '*single'), [parts, shape(end:-1:end - 2), prod(shape(1:end - 3))]);
end
