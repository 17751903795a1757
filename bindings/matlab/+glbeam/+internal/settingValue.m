function value = settingValue(setting, text)
% The reverse of settingText; [] for what is left to glbeam.
if strcmp(text, 'default') || (strcmp(text, 'none') && any(strcmp(setting.kind, {'list', 'reals'})))
    value = [];
    return
end
switch setting.kind
    case 'bool'
        value = strcmp(text, 'true');
    case 'axis'
        parts = sscanf(text, '%f:');
        value = linspace(parts(1), parts(2), parts(3)) * setting.factor;
    case 'list'
        runs = cellfun(@(each) sscanf(each, '%d-'), strsplit(text, ','), 'UniformOutput', false);
        value = cell2mat(cellfun(@(ends) ends(1):ends(end), runs, 'UniformOutput', false)) + 1;
    case {'int', 'real', 'reals'}
        value = text;
        if ~strcmp(text, 'auto')
            value = sscanf(text, '%f,')' * setting.factor + setting.index;
        end
    otherwise
        value = text;
end
end
