function text = settingText(setting, value)
% A value in SI units, with indices from 1, as a settings file has it.
name = setting.name;
if strcmp(setting.kind, 'medium')
    text = glbeam.internal.mediumText(value);
    return
elseif any(strcmp(setting.kind, {'word', 'path', 'text'}))
    text = glbeam.internal.asText(name, value);
    return
elseif ischar(value) || isstring(value)
    % Numbers in a text would be taken in the program's units.
    text = glbeam.internal.asText(name, value);
    if ~strcmp(text, 'default') && ~(strcmp(name, 'sound_speed') && strcmp(text, 'auto'))
        glbeam.internal.refuse('%s must be given as numbers, not as the text ''%s''', name, text);
    end
    return
elseif strcmp(setting.kind, 'bool')
    if ~isequal(value, true) && ~isequal(value, false)
        glbeam.internal.refuse('%s must be true or false', name);
    end
    text = mat2str(logical(value));
    return
end

if setting.index
    numbers = glbeam.internal.fromZero(name, value);
else
    numbers = glbeam.internal.asNumbers(name, value) / setting.factor;
end
if isempty(numbers) && ~strcmp(name, 'dead_channels')
    glbeam.internal.refuse('%s is empty; leave it out, or give []', name);
elseif strcmp(name, 'trace_weights') && ismatrix(numbers)
    numbers = numbers.';
elseif ~isvector(numbers)
    glbeam.internal.refuse('%s must be a vector, and has size %s', name, mat2str(size(numbers)));
end
numbers = reshape(numbers, 1, []);
switch setting.kind
    case 'axis'
        text = axisText(setting, numbers);
    case 'span'
        if any(diff(numbers) ~= 1)
            glbeam.internal.refuse('%s must be successive, such as 3:10', name);
        end
        text = sprintf('%d:%d', numbers(1), numbers(end) + 1);
    case {'list', 'reals'}
        text = 'none';
        if ~isempty(numbers)
            text = glbeam.internal.numbersText(numbers, ',');
        end
    otherwise
        text = numberText(setting, numbers);
end
end

function text = axisText(setting, positions)
count = numel(positions);
ends = positions([1 end]);
if any(abs(positions - linspace(ends(1), ends(2), count)) > abs(diff(ends)) / count / 1000)
    glbeam.internal.refuse('%s must be one position or evenly spaced ones, as from linspace', setting.name);
elseif strcmp(setting.unit, 'deg') && any(abs(ends) > 180.001)
    glbeam.internal.refuse('%s is in radians; for degrees, use deg2rad', setting.name);
end
text = glbeam.internal.numbersText([ends count], ':');
end

function text = numberText(setting, number)
if ~isscalar(number)
    glbeam.internal.refuse('%s must be one number', setting.name);
end
text = glbeam.internal.numbersText(number, '');
range = [setting.least, setting.most];
if str2double(text) < range(1) || str2double(text) > range(2)
    given = number * setting.factor + setting.index;
    hint = '';
    if setting.factor ~= 1 && given >= range(1) && given <= range(2)
        hint = sprintf(', in SI units; for %g %s, give %g', given, setting.unit, given * setting.factor);
    end
    glbeam.internal.refuse('%s is %g, and must be from %g to %g%s', setting.name, given, ...
        range * setting.factor + setting.index, hint);
end
end
