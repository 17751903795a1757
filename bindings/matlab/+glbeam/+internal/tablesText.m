function text = tablesText(tables, folder)
% The TOML of the tables from arrayTables, to follow on the start of [data]. Lists and matrices go into a MAT file,
% since a description's size has a limit.
units = {
    'mm', 1e-3, {'x', 'y', 'z', 'pitch', 'radius', 'lens_thickness', 'focus_depth', 'focus_offset'}
    'us', 1e-6, {'start_time', 'pulse_delay', 'chirp_duration', 'delays'}
    'mhz', 1e6, {'sampling_frequency', 'center_frequency', 'transmit_frequency', 'demodulation_frequency', ...
        'chirp_start', 'chirp_end'}
    'deg', pi / 180, {'azimuth', 'elevation', 'angles', 'elevation_angles'}
    'm_per_s', 1, {'sound_speed', 'lens_sound_speed'}
    'hz', 1, {'frame_rate'}
    'percent', 0.01, {'bandwidth'}};
text = '';
arrays = struct();
for table = fieldnames(tables)'
    if ~strcmp(table{1}, 'data')
        text = [text '[' table{1} ']' newline]; %#ok<AGROW>
    end
    for name = fieldnames(tables.(table{1}))'
        key = name{1};
        label = regexprep([table{1} '.' key], '^(data|timing)\.', '');
        value = tables.(table{1}).(key);
        if ~isempty(regexp(key, '_(mm|us|deg|m_per_s)$', 'once'))
            glbeam.internal.refuse('%s: leave the unit out of the name, and give the value in SI units', label);
        end
        if ischar(value) || isstring(value) || iscell(value)
            entry = wordsText(label, value);
        elseif strcmp(key, 'quadrature_pairs')
            entry = 'true';
        else
            if ~(isnumeric(value) || islogical(value)) || ~isreal(value) || ~ismatrix(value) || isempty(value)
                glbeam.internal.refuse('%s must be real numbers, along at most two axes', label);
            elseif endsWith(key, 'angles') && any(abs(value(:)) >= pi / 2)
                glbeam.internal.refuse('%s is in radians, within pi / 2 of 0; for degrees, use deg2rad', label);
            end
            value = full(double(value));
            unit = find(cellfun(@(names) any(strcmp(key, names)), units(:, 3)));
            if ~isempty(unit)
                key = [key '_' units{unit, 1}]; %#ok<AGROW>
                value = value / units{unit, 2};
            end
            if isscalar(value)
                entry = lower(glbeam.internal.numbersText(value, ''));
            else
                arrays.([table{1} '_' key]) = value;
                entry = sprintf('{ file = "tables.mat", array = "%s_%s" }', table{1}, key);
            end
        end
        text = [text key ' = ' entry newline]; %#ok<AGROW>
    end
end
if ~isempty(fieldnames(arrays))
    glbeam.internal.saveVariables(folder.file('tables.mat'), arrays);
end
end

function text = wordsText(label, value)
if ~iscell(value) || iscellstr(value) %#ok<ISCLSTR>
    words = cellstr(value);
else
    words = {''};
end
if isempty(words) || any(cellfun(@isempty, regexp(words, '^[\w-]+$', 'once')))
    glbeam.internal.refuse('%s must be a word, or a cell array of words', label);
end
text = ['"' strjoin(words(:)', '", "') '"'];
if numel(words) > 1
    text = ['[' text ']'];
end
end
