function file = fileName(name, value)
% The absolute path of one file.
files = glbeam.internal.fileNames(name, {value});
file = files{1};
end
