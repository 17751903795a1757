function files = fileNames(name, value)
% Absolute paths, from one name or several, so that they outlast a change of folder.
if isstring(value)
    value = cellstr(value);
elseif ~iscell(value)
    value = {value};
end
files = cell(1, numel(value));
for k = 1:numel(value)
    file = glbeam.internal.asText(name, value{k});
    if ~ispc && strncmp(file, '~/', 2)
        file = [getenv('HOME') file(2:end)];
    elseif file(1) ~= '/' && ~(ispc && ~isempty(regexp(file, '^(\\|[A-Za-z]:)', 'once')))
        file = [pwd filesep file];
    end
    files{k} = file;
end
end
