function text = mediumText(medium)
% The option 'medium' as the program takes it: from a file's name, a struct array of layers, or a map.
if ~isstruct(medium)
    text = glbeam.internal.asText('medium, if it is no struct,', medium);
    % A beamformer's settings have it as one line of TOML.
    if ~any(strcmp(text, {'none', 'default'})) && isempty(regexp(text, '^\{(layer|map) = ', 'once'))
        text = glbeam.internal.fileName('medium', text);
    end
elseif isscalar(medium) && any(isfield(medium, {'x', 'y', 'z'}))
    text = ['{map = ' mapText(medium) '}'];
else
    text = ['{layer = [' strjoin(arrayfun(@layerText, medium(:)', 'UniformOutput', false), ', ') ']}'];
end
end

function text = layerText(layer)
keys = {'sound_speed', '_m_per_s', 1; 'shear_speed', '_m_per_s', 1; 'bottom', '_mm', 1e-3
    'tilt', '_deg', pi / 180; 'back_wall', '_mm', 1e-3; 'back_wall_tilt', '_deg', pi / 180};
layer = glbeam.internal.namedValues({layer}, keys(:, 1)');
entries = {};
for k = find(isfield(layer, keys(:, 1)'))
    name = ['medium.' keys{k, 1}];
    numbers = glbeam.internal.asNumbers(name, layer.(keys{k, 1})) / keys{k, 3};
    if strcmp(keys{k, 2}, '_deg') && any(abs(numbers(:)) > 90)
        glbeam.internal.refuse('%s is in radians; for degrees, use deg2rad', name);
    end
    entries{end + 1} = [keys{k, 1:2} ' = ' nested(numbers, 2 * ~isscalar(numbers))]; %#ok<AGROW>
end
text = ['{' strjoin(entries, ', ') '}'];
end

function text = mapText(map)
map = glbeam.internal.namedValues({map}, {'sound_speed', 'x', 'y', 'z'});
if ~all(isfield(map, {'sound_speed', 'x', 'z'}))
    glbeam.internal.refuse('a map needs the fields sound_speed, x and z, and for a volume y');
end
speeds = glbeam.internal.asNumbers('medium.sound_speed', map.sound_speed);
names = {'z', 'x', 'y'};
names = names(isfield(map, names));
entries = {};
for k = 1:numel(names)
    positions = glbeam.internal.asNumbers(['medium.' names{k}], map.(names{k}));
    steps = diff(positions(:));
    if ndims(speeds) ~= numel(names) || numel(positions) ~= size(speeds, k) || isempty(steps) || ...
            any(abs(steps - mean(steps)) > abs(mean(steps)) / 1000)
        glbeam.internal.refuse(['medium.sound_speed has size %s, which is taken as (%s); medium.%s must have ' ...
            'an evenly spaced position for each'], mat2str(size(speeds)), strjoin(names, ', '), names{k});
    end
    entries{end + 1} = [names{k} '_mm = ' nested(1e3 * [positions(1); positions(end)], 1)]; %#ok<AGROW>
end
if isfield(map, 'y')
    speeds = permute(speeds, [1 3 2]);
end
text = ['{' strjoin(entries, ', ') ', sound_speed_m_per_s = ' nested(speeds, numel(names)) '}'];
end

function text = nested(numbers, depth)
% TOML's lists in lists, with the first axis outermost.
if depth == 0
    text = glbeam.internal.numbersText(numbers, '');
elseif depth == 1
    text = ['[' glbeam.internal.numbersText(numbers, ', ') ']'];
else
    rows = arrayfun(@(k) nested(permute(numbers(k, :, :), [2 3 1]), depth - 1), 1:size(numbers, 1), ...
        'UniformOutput', false);
    text = ['[' strjoin(rows, ', ') ']'];
end
end
