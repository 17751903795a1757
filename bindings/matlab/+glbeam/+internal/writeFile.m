function writeFile(file, values, gap)
% Text as UTF-8, or numbers in their own class; after GAP zero bytes, if that is given.
if ischar(values)
    values = glbeam.internal.utf8(values);
end
if nargin < 3
    gap = 0;
end
[id, closer] = glbeam.internal.openFile(file, 'w'); %#ok<ASGLU>
% Seeking writes out what is buffered.
if fwrite(id, values, class(values), gap) ~= numel(values) || fseek(id, 0, 'bof') ~= 0
    error('glbeam:failed', '%s cannot be written; is the disk full?', file);
end
end
