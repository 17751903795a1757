function message = reworded(message)
% One of the program's messages in the words of a MATLAB call.

% The user never named the temporary files.
parent = regexptranslate('escape', fileparts(glbeam.internal.fileName('tempdir', fullfile(tempdir, 'a'))));
message = regexprep(message, [parent '[\\/]glbeam-[\w-]+[\\/]\w+\.\w+: (line \d+: )?'], '');
message = regexprep(message, '(?<![\\/])\w+_rf\.bin', 'RF');
message = strrep(message, 'in Python''s stages', 'as ''stages''');

% Acquisitions and frames are numbered as the user would pass them. The rest say how they count.
listing = regexp(message, '(this is|there is no) acquisition \d+( of|;)', 'once');
if ~isempty(listing)
    message = [message(1:listing - 1), ...
        glbeam.internal.replaceEach(message(listing:end), '(?<=acquisition )\d+|(?<=[:;] )\d+(?= is )', @next)];
elseif ~isempty(regexp(message, '^frames? \d[\d, -]*( and \d+ more)?: ', 'once'))
    [frames, rest] = strtok(message, ':');
    message = [glbeam.internal.replaceEach(frames, '\d+(?!\d| more)', @next), rest];
elseif ~isempty(regexp(message, '^frames \d+:\d* are not among|left over after the last ensemble', 'once'))
    message = glbeam.internal.replaceEach(message, '(?<= )\d+(?=:)', @next);
elseif ~isempty(regexp(message, ['(^| )(frames?|event|channel|element|acquisition|layer|transmit|receiver|' ...
        'traces?|device|group) \d+(?!\d| of buffer| to column)|focus_layer is'], 'once'))
    message = [message ' (this message counts from 0, and MATLAB from 1)'];
end
message = glbeam.internal.replaceEach(message, ...
    '(?<![^ (])--[a-z][a-z-]*(?![\w/-]|\.\w)( (-?\d+(\.\d+)?(e[-+]?\d+)?|[a-z]+)(?!\w))?', @option);
end

function text = next(number)
text = sprintf('%d', str2double(number) + 1);
end

function text = option(text)
% --center-frequency 5 becomes 'center_frequency', 5e+06.
[flag, rest] = strtok(text);
name = strrep(flag(3:end), '-', '_');
table = glbeam.internal.settingTable();
if ~isfield(table, name)
    if any(strcmp(name, {'gpu_memory', 'device', 'settings', 'targets'}))
        text = ['''' name '''' rest];
    end
elseif ~isnan(str2double(rest))
    text = sprintf('''%s'', %g', name, str2double(rest) * table.(name).factor + table.(name).index);
else
    text = ['''' name '''' rest];
end
end
