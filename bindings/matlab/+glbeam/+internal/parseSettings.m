function [texts, comments] = parseSettings(file)
% The text of each setting, and the comment after it, from the contents of a settings file.
texts = struct();
comments = struct();
tables = regexp(file, '^\[+medium', 'once', 'lineanchors');
if ~isempty(tables)
    texts.medium = inlineMedium(file(tables:end));
    file = file(1:tables - 1);
end
for each = glbeam.internal.textLines(file)
    [name, rest] = strtok(each{1}, '=');
    name = strtrim(name);
    if ~isempty(regexp(name, '^[a-z]\w*$', 'once')) && ~any(strcmp(name, {'version', 'stages'}))
        [value, comment] = strtok(rest(2:end), '#');
        texts.(name) = strtrim(value(value ~= '"' & value ~= ''''));
        comments.(name) = strtrim(comment(2:end));
    end
end
end

function text = inlineMedium(tables)
entries = regexp(strrep(tables, [',' newline], ','), '^\[+medium\.\w+\]+', 'split', 'lineanchors');
entries = cellfun(@(table) ['{' strjoin(glbeam.internal.textLines(table), ', ') '}'], entries(2:end), ...
    'UniformOutput', false);
if strncmp(tables, '[[', 2)
    text = ['{layer = [' strjoin(entries, ', ') ']}'];
else
    text = ['{map = ' strjoin(entries, ', ') '}'];
end
end
