function table = settingTable(stages)
% Each setting's group, kind and range, the factor from its unit to SI, and whether it is an index. STAGES lists
% .meta files whose settings are added.
[rows, units] = glbeam.internal.declaredSettings();
if nargin > 0 && ~isempty(stages)
    rows = [rows; stageRows(stages, rows(:, 1))];
end
rows(cellfun(@isempty, rows(:, 4)), 4) = {''};  % MATLAB has empty texts of several sizes.
[~, unit] = ismember(rows(:, 4), units(:, 1));
rows(:, 8) = units(unit, 2);
% As in Python, a sector is in radians, and a picture's angles stay in degrees.
rows(strcmp(rows(:, 3), 'axis') & strcmp(rows(:, 4), 'deg'), 8) = {pi / 180};
fields = {'name', 'group', 'kind', 'unit', 'least', 'most', 'index', 'factor'};
table = cell2struct(num2cell(cell2struct(rows, fields, 2)), rows(:, 1), 1);
end

function rows = stageRows(stages, known)
% A settings file tells their names and units.
folder = glbeam.internal.Folder();
file = folder.file('stages.toml');
glbeam.internal.runProgram([{'info', '--demo=plane-wave', ['--save-settings=' file]}, ...
    cellfun(@(stage) ['--stage=' stage], stages, 'UniformOutput', false)]);
[texts, units] = glbeam.internal.parseSettings(glbeam.internal.readText(file));
rows = cell(0, 7);
for name = reshape(setdiff(fieldnames(texts), known), 1, [])
    text = texts.(name{1});
    kind = 'word';
    if any(strcmp(text, {'true', 'false'}))
        kind = 'bool';
    elseif ~isempty(regexp(text, '^-?\d', 'once'))
        kind = 'real';
    end
    rows(end + 1, :) = {name{1}, 'Stages', kind, units.(name{1}), -Inf, Inf, false}; %#ok<AGROW>
end
end
